package privacy

import (
	"path"
	"slices"
	"strings"
	"unicode"

	"shellmem/internal/cmdline"
	"shellmem/internal/redact"
)

// printsSecrets reports whether showing a secret is what a command is for.
func printsSecrets(c *cmdline.Command) bool {
	switch c.Name {
	case "env", "set", "history":
		return c.Name != "set" || len(c.Args) == 0
	case "printenv":
		return len(c.Args) == 0 || slices.ContainsFunc(c.Argv(), mayHoldSecret)
	case "export", "declare", "typeset":
		return len(c.Assigns) == 0 && (len(c.Operands("")) == 0 || c.Has("-p"))
	case "echo", "printf", "print":
		return slices.ContainsFunc(c.Args, expandsSecret)
	case "pass", "gopass", "lpass", "bw", "rbw", "keepassxc-cli", "secret-tool", "keyring", "pwgen", "apg", "mkpasswd", "diceware", "oathtool",
		"age-keygen", "htpasswd", "wpa_passphrase", "credstash", "summon", "aws-iam-authenticator", "kubelogin":
		return true
	case "gpg", "gpg2", "age", "rage", "base64":
		return c.Has("-d", "-D", "-dq", "-qd", "--decrypt", "--decode", "--export-secret-keys", "--export-secret-key", "--export-secret-subkeys")
	case "sops":
		return c.Has("-d", "--decrypt", "decrypt")
	case "openssl":
		return c.Has("rand", "genrsa", "genpkey", "pkcs12", "passwd", "-d", "-decrypt") || c.Has("rsa", "ec", "pkey") && !c.Has("-pubout", "-check", "-modulus")
	case "kubectl", "k", "oc", "kubecolor", "microk8s", "k3s":
		return kubectlPrintsSecrets(c)
	case "aws":
		if c.Has("--with-decryption") || c.Has("configure") && c.Has("get") && slices.ContainsFunc(c.Argv(), redact.SecretName) {
			return true
		}
	case "terraform", "tofu", "terragrunt":
		return c.Has("output") && c.Has("-raw", "-json", "--raw", "--json") || c.Has("state") && c.Has("pull") || c.Has("show") && c.Has("-json") ||
			c.Has("output") && slices.ContainsFunc(c.Argv(), redact.SecretName)
	case "cat", "bat", "batcat", "less", "more", "head", "tail", "tac", "nl", "strings", "xxd", "od", "hexdump", "sort", "cut", "tr", "diff", "tee", "xargs":
		return readsSecretFile(c, c.Operands(""))
	case "grep", "egrep", "rg", "ag", "sed", "awk", "jq", "yq":
		operands := c.Operands("-A -B -C -m") // the first is the pattern or program
		return !c.Has("-l", "-c", "-q") && readsSecretFile(c, operands[min(1, len(operands)):])
	}
	argv := " " + strings.Join(c.Argv(), " ") + " "
	for phrase := range strings.SplitSeq(secretSubcommands(c.Name), ",") {
		if phrase != "" && strings.Contains(argv, " "+phrase+" ") {
			return true
		}
	}
	return strings.HasPrefix(c.Name, "docker-credential-") || strings.HasPrefix(c.Name, "git-credential")
}

// secretSubcommands lists, separated by commas, the arguments that make a program print secrets.
func secretSubcommands(program string) string {
	switch program {
	case "aws":
		return "get-secret-value,batch-get-secret-value,get-random-password,get-login-password,get-login,get-authorization-token," +
			"get-session-token,get-federation-token,assume-role,assume-role-with-saml,assume-role-with-web-identity,get-role-credentials," +
			"create-access-key,export-credentials,get-token,generate-db-auth-token,decrypt,generate-data-key,get-password-data," +
			"create-key-pair,get-cluster-credentials,create-service-specific-credential"
	case "gcloud":
		return "print-access-token,print-identity-token,print-refresh-token,versions access,config-helper,get-key-string,reset-windows-password"
	case "az":
		return "get-access-token,secret show,secret download,keys list,keys renew,list-keys,create-for-rbac,credential reset,credential show," +
			"show-connection-string,generate-sas,appsettings list,--expose-token"
	case "vault", "bao":
		return "read,kv get,login,token create,token lookup,print token,operator init,operator rekey,operator generate-root,unwrap,write"
	case "op":
		return "read,item get,get item,document get,signin,inject"
	case "aws-vault":
		return "export,--json,--stdout,-s"
	case "doppler", "infisical":
		return "secrets,export"
	case "chamber":
		return "read,export,env"
	case "saml2aws":
		return "script"
	case "security":
		return "find-generic-password,find-internet-password,dump-keychain"
	case "gh", "glab":
		return "auth token,--show-token,auth status -t"
	case "git":
		return "credential fill"
	case "heroku":
		return "config,config:get,auth:token,pg:credentials:url,redis:credentials"
	case "ansible-vault":
		return "view,decrypt"
	case "helm":
		return "get values,get all,secrets view,secrets decrypt"
	case "pulumi":
		return "--show-secrets,config get,env open"
	case "docker", "podman":
		return "join-token,compose config,--showsecret"
	case "docker-compose":
		return "config"
	case "kubeadm":
		return "token create,token list,token generate,upload-certs"
	case "wg":
		return "genkey,genpsk,showconf,private-key,dump"
	case "argocd":
		return "initial-password,generate-token"
	case "direnv":
		return "export,dump"
	case "systemctl", "tmux":
		return "show-environment"
	case "getent":
		return "shadow,gshadow"
	case "nmcli":
		return "--show-secrets,show-password,-s"
	case "rclone":
		return "config show,config dump,reveal"
	case "rails":
		return "secret,credentials:show"
	case "npm", "fly", "flyctl":
		return "token create,tokens create,auth token"
	case "consul", "nomad":
		return "acl bootstrap,acl token,keygen,var get"
	}
	return ""
}

func kubectlPrintsSecrets(c *cmdline.Command) bool {
	operands := c.Operands(cmdline.KubectlValued)
	ofSecrets := slices.ContainsFunc(operands, func(operand string) bool {
		kinds, _, _ := strings.Cut(strings.ToLower(operand), "/")
		return slices.ContainsFunc(strings.Split(kinds, ","), func(kind string) bool { return cmdline.Among(kind, "secret secrets secrets.v1 secret.v1") })
	})
	_, formatted := c.Flag("-o", "--output")
	return ofSecrets && (c.Has("get", "edit", "extract") || formatted) || c.Has("view-secret") ||
		c.Has("config") && c.Has("--raw", "--flatten") || c.Has("create") && c.Has("token") || c.Has("whoami") && c.Has("-t", "--show-token")
}

// mayHoldSecret is wider than a secret's name: connection strings carry passwords.
func mayHoldSecret(variable string) bool {
	return variable != "PWD" && redact.SecretName(variable) || strings.HasSuffix(variable, "_DSN")
}

func expandsSecret(word cmdline.Word) bool {
	if !word.Expands {
		return false
	}
	for _, rest := range strings.Split(word.Text, "$")[1:] {
		rest = strings.TrimPrefix(rest, "{")
		end := strings.IndexFunc(rest+" ", func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
		if mayHoldSecret(rest[:end]) {
			return true
		}
	}
	return false
}

func readsSecretFile(c *cmdline.Command, files []string) bool {
	for _, r := range c.Redirects {
		if r.Op == "<" {
			files = append(files, r.Target.Text)
		}
	}
	return slices.ContainsFunc(files, SecretFile)
}

// SecretFile reports whether a file's path says that it holds keys or credentials.
func SecretFile(file string) bool {
	name := strings.ToLower(path.Base(file))
	extension := path.Ext(name)
	stem := strings.TrimSuffix(name, extension)
	folder := path.Base(path.Dir(file))
	switch {
	case cmdline.Among(extension, ".example .sample .template .dist .pub .crt .md .go .py .js .ts .tf .sh .rb .java .rs .html .log"):
		return false
	case strings.HasPrefix(name, ".env"), strings.HasPrefix(name, "id_") && (extension == "" || folder == ".ssh"), strings.Contains(name, "kubeconfig"),
		strings.Contains(name, ".tfstate"), strings.Contains(file, "/run/secrets/"), strings.HasPrefix(name, "ssh_host_"):
		return true
	case extension == ".pem":
		return !strings.Contains(stem, "cert") && !strings.Contains(stem, "chain") && !strings.Contains(stem, "pub") && stem != "ca"
	case folder == ".ssh":
		return !cmdline.Among(name, "config known_hosts authorized_keys")
	}
	return cmdline.Among(extension, ".env .key .p12 .pfx .jks .keystore .ppk .kdbx .keytab .ovpn .secret .secrets .token") ||
		cmdline.Among(name, ".netrc .pgpass .my.cnf .npmrc .pypirc .git-credentials .htpasswd .s3cfg .boto .terraformrc credentials.tfrc.json "+
			"shadow gshadow environ rclone.conf k3s.yaml admin.conf application_default_credentials.json") ||
		cmdline.Among(folder+"/"+name, ".kube/config .docker/config.json gh/hosts.yml") || cmdline.Among(folder, "secrets .secrets wireguard") ||
		cmdline.Among(extension, ".txt .json .yaml .yml .toml .ini .csv .tfvars") && namesSecret(stem) || (extension == "" || stem == "") && namesSecret(name)
}

func namesSecret(stem string) bool {
	return stem != "passwd" && (redact.SecretName(stem) || redact.SecretName(strings.TrimSuffix(stem, "s")) || strings.HasSuffix(stem, "-key"))
}
