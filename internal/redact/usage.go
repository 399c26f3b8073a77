package redact

import "strings"

// usageOf returns the synopses, separated by semicolons, of the ways in which a
// program takes a secret that no name announces. synopsis.go has their syntax.
// A -p beside an option for the user needs no entry.
func usageOf(program string) string {
	switch program {
	// Verbs, of any program.
	case "login", "auth", "authenticate", "signin", "enroll", "activate":
		return "TOKEN; _ TOKEN; -k|-t TOKEN; ^admin|root|default WORD; ^test _ WORD"
	case "user", "users":
		return "^add|create|passwd|password|setpassword _ ... WORD; ^add|create USER:SECRET"
	case "add_user", "add-user", "add-user.sh", "create-user", "authenticate_user", "-login":
		return "_ WORD"
	case "secret", "secrets":
		return "--from-literal KEY=SECRET; ^set KEY=SECRET; ^set|put|add _ WORD; ^set|create|put|add|update --value|--body|-b|--data|--plaintext SECRET"
	case "encrypt", "hash-password":
		return "-s|-p|--string|--plaintext WORD"
	case "kv":
		return "^put|patch KEY=SECRET"

	// Databases and queues.
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlshow", "mysqlpump", "mysqlsh", "mysqlbinlog", "mysqlslap",
		"mysql_upgrade", "mysql_secure_installation", "mariadb", "mariadb-dump", "mariadb-admin", "mariadb-check", "mariabackup", "xtrabackup":
		return "-pSECRET; password SECRET"
	case "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "mongostat", "mongotop", "cqlsh", "mycli", "mydumper", "myloader",
		"cypher-shell", "rabbitmqadmin", "couchbase-cli", "cbbackupmgr", "beeline", "sqlline", "hdbsql", "surreal", "mongocli":
		return "-p SECRET"
	case "sqlcmd", "bcp", "osql", "tsql", "mssql-cli", "mosquitto_pub", "mosquitto_sub", "asadm", "aql":
		return "-P SECRET"
	case "isql":
		return "-P SECRET; _ _ WORD"
	case "sqlplus", "expdp", "impdp", "exp", "imp", "rman", "sqlldr", "sqlcl", "dgmgrl":
		return "USER/SECRET"
	case "conn", "connect", "CONN", "CONNECT":
		return "USER/SECRET@DATABASE"
	case ".logon", ".LOGON":
		return "USER:SECRET"
	case "db2":
		return "connect|attach using SECRET"
	case "sp_addlinkedsrvlogin", "sp_password", "pg_md5":
		return "... SECRET"
	case "vsql":
		return "-w SECRET"
	case "redis-cli", "valkey-cli", "keydb-cli", "redis-benchmark":
		return "-a SECRET; auth|AUTH SECRET; auth|AUTH _ SECRET"
	case "AUTH", "auth-pass":
		return "_ WORD"
	case "influx":
		return "-t|-p SECRET"
	case "etcdctl", "ctr":
		return "-u|--user USER:SECRET"
	case "rabbitmqctl":
		return "add_user|change_password|authenticate_user _ SECRET"
	case "pt-online-schema-change", "pt-table-checksum", "pt-table-sync", "pt-archiver", "pt-heartbeat", "pt-kill", "pt-query-digest", "pt-show-grants":
		return "-p SECRET; ,p=SECRET"

	// Accounts, directories and file shares.
	case "sshpass", "useradd", "usermod", "groupadd", "rdesktop", "ncftp", "ncftpget", "ncftpput", "evil-winrm", "nxc", "psexec", "PsExec.exe":
		return "-p SECRET"
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami", "ldapmodrdn", "ldapcompare", "dsconf", "ipa-client-install":
		return "-w SECRET"
	case "ldappasswd", "slappasswd":
		return "-w|-s|-a SECRET"
	case "ipa-server-install", "ipa-replica-install":
		return "-p|-a|-w SECRET"
	case "kadmin", "smbpasswd":
		return "-w SECRET"
	case "htpasswd", "mosquitto_passwd":
		return "-b _ ... SECRET"
	case "mkpasswd", "bcrypt", "grub-crypt":
		return "... WORD"
	case "net":
		return "user _ SECRET; use _ ... WORD; -U USER:SECRET"
	case "schtasks":
		return "/RP|/rp SECRET; /P|/p SECRET"
	case "smbclient":
		return "-U|--user USER:SECRET; _ WORD"
	case "lftp", "rpcclient", "smbmap", "winexe", "smbget", "smbcacls", "samba-tool":
		return "-u|-U|--user USER:SECRET"
	case "xfreerdp", "xfreerdp3", "wlfreerdp":
		return "/p:SECRET; /gp:SECRET"
	case "ConvertTo-SecureString":
		return "SECRET"
	case "dscl":
		return "-P SECRET; -passwd|passwd _ ... SECRET"
	case "security":
		return "add-generic-password|add-internet-password -w SECRET; unlock-keychain|create-keychain -p SECRET; import -P SECRET; set-key-partition-list -k SECRET"

	// Hardware and networks.
	case "ipmitool":
		return "-P|-k|-y SECRET; set password _ SECRET"
	case "snmpwalk", "snmpget", "snmpset", "snmpbulkwalk", "snmpbulkget", "snmpgetnext", "snmptable", "snmptrap", "snmpstatus", "snmpdf":
		return "-c|-A|-X SECRET"
	case "check_snmp":
		return "-C|-A|-X SECRET"
	case "net-snmp-create-v3-user", "net-snmp-config":
		return "-A|-X|-a|-x WORD"
	case "createUser":
		return "SHA|MD5|SHA-256|SHA-512 SECRET; AES|DES SECRET"
	case "snmp-server":
		return "^host 2c SECRET"
	case "kamctl":
		return "^add|passwd _ SECRET"
	case "com2sec":
		return "_ _ SECRET"
	case "radtest":
		return "_ SECRET; _ _ _ _ SECRET"
	case "radclient":
		return "_ _ SECRET"
	case "nsupdate", "dig":
		return "-y SECRET"
	case "wpa_passphrase":
		return "_ SECRET"
	case "networksetup":
		return "-setairportnetwork _ _ SECRET"
	case "xfrm":
		return "enc _ TOKEN; auth|auth-trunc _ TOKEN; aead _ TOKEN"
	case "tcpdump":
		return "-M SECRET"
	case "curl":
		return "-u|--user|-U|--proxy-user|-E|--cert|--proxy-cert USER:SECRET; -b COOKIES; --oauth2-bearer SECRET"
	case "http", "https", "xh", "ab", "hey", "wbinfo", "check_http":
		return "-a|-A|-P USER:SECRET; bearer -a SECRET"
	case "transmission-remote":
		return "-n USER:SECRET"
	case "swaks":
		return "-ap SECRET"
	case "sendemail", "sendEmail":
		return "-xp SECRET"

	// Keys and archives.
	case "ssh-keygen":
		return "-N|-P SECRET"
	case "openssl":
		return "-k|-K|-hmac SECRET; passwd ... WORD"
	case "keytool":
		return "-new SECRET"
	case "7z", "7za", "7zr", "7zz", "rar", "unrar":
		return "-pSECRET; -hpSECRET"
	case "swift":
		return "-K SECRET"
	case "zip", "unzip":
		return "-P SECRET"
	case "pdftotext", "pdfinfo", "pk12util":
		return "-upw|-opw|-W|-K SECRET"
	case "qpdf":
		return "--encrypt SECRET; --encrypt _ SECRET"
	case "oathtool":
		return "... WORD"
	case "sedutil-cli":
		return "--initialSetup|--initialsetup|--revertTPer|--setSIDPassword SECRET"
	case "ykman":
		return "-P|-a|-m|-n WORD"
	case "rclone":
		return "obscure|reveal SECRET"
	case "vault", "bao":
		return "login|unseal|unwrap WORD; token lookup|renew|revoke TOKEN; generate-root|rekey TOKEN; write value=SECRET"
	case "consul":
		return "keyring -install|-use|-remove SECRET"
	case "ansible-vault":
		return "encrypt_string SECRET"
	case "bw":
		return "unlock SECRET; login _ SECRET"
	case "credstash", "chamber":
		return "put _ SECRET; write _ _ SECRET"
	case "signtool":
		return "/p SECRET"
	case "certutil", "pihole", "veracrypt":
		return "-p SECRET"
	case "poetry", "composer":
		return "config _ _ WORD"
	case "bundle":
		return "config _ ... USER:SECRET"
	case "mvn":
		return "-ep|-emp SECRET"

	// Clouds, registries and services.
	case "docker", "podman", "nerdctl", "buildah", "skopeo", "helm", "oras", "crane", "oc", "fly", "argocd", "twine", "uv":
		return "login|upload|publish -p SECRET"
	case "cf":
		return "login -p SECRET; auth|create-user _ SECRET"
	case "az":
		return "login|credential|sql|flexible-server -p SECRET"
	case "aws":
		return "SecureString --value SECRET; encrypt --plaintext SECRET"
	case "create-api-key":
		return "--value SECRET"
	case "doctl", "flyctl", "vercel", "snyk", "codecov", "doppler", "bws", "k3s", "k3d", "rke2", "jira", "st2", "frpc":
		return "-t WORD"
	case "netlify":
		return "-a TOKEN"
	case "nuget", "choco":
		return "-k|-sk SECRET; setApiKey SECRET; push _ TOKEN"
	case "jmeter":
		return "-a WORD"
	case "zmprov":
		return "sp|setPassword|ca|createAccount _ SECRET"
	case "p4":
		return "-P SECRET"
	case "pro", "ua", "canonical-livepatch", "zrok":
		return "^attach|enable WORD"
	case "SUSEConnect":
		return "-r|--regcode SECRET"
	case "cloudflared":
		return "service install TOKEN"
	case "activate-refresh-token":
		return "_ SECRET"
	case "user-secrets":
		return "set _ SECRET"
	case "pulumi":
		return "--secret set _ SECRET"
	case "mc", "mcli":
		return "alias set _ _ _ SECRET; host add _ _ _ SECRET"
	case "b2":
		return "authorize-account|authorize_account|authorize _ SECRET"
	}
	if strings.HasSuffix(program, "user_create") || strings.HasSuffix(program, "create_user") {
		return "_ ... WORD"
	}
	return ""
}
