package redact

// usage says where a program takes a secret that no name announces. Lists are
// separated by spaces.
type usage struct {
	when     string // the rest applies only if one of these is an argument
	flags    string // -p SECRET, -pSECRET, --flag=SECRET
	attached string // -pSECRET only: apart, the next word is something else
	pairs    string // -u USER:SECRET, or USER%SECRET
	cookies  string // -b NAME=SECRET
	after    string // VERB+N: the Nth operand after the word VERB, or after the program for "+N"
	prefix   string // PREFIXSECRET
	logon    bool   // USER/SECRET@DATABASE
}

func usageOf(program string) (usage, bool) {
	switch program {
	case "mysql", "mysqldump", "mysqladmin", "mysqlimport", "mysqlcheck", "mysqlshow", "mysqlpump", "mysqlsh", "mysqlbinlog", "mysqlslap",
		"mariadb", "mariadb-dump", "mariadb-admin", "mariabackup", "xtrabackup", "7z", "7za", "7zz", "rar", "unrar":
		return usage{attached: "-p", after: "password+1"}, true
	case "mongo", "mongosh", "mongodump", "mongorestore", "mongoexport", "mongoimport", "mongostat", "cqlsh", "mycli", "mydumper", "cypher-shell",
		"sshpass", "useradd", "usermod", "rabbitmqadmin", "couchbase-cli", "nxc", "wsk", "beeline", "mysqlrouter", "sqlline":
		return usage{flags: "-p"}, true
	case "docker", "podman", "nerdctl", "buildah", "skopeo", "helm", "oras", "crane", "az", "oc", "cf", "fly", "argocd":
		return usage{when: "login auth credential --creds --src-creds --dest-creds", flags: "-p", pairs: "--creds --src-creds --dest-creds"}, true
	case "influx", "doctl", "flyctl", "vercel", "snyk", "codecov":
		return usage{flags: "-t"}, true
	case "sql", "flexible-server": // az's database servers
		return usage{when: "create update", flags: "-p"}, true
	case "nsupdate", "dig":
		return usage{flags: "-y"}, true
	case "pro", "ua":
		return usage{when: "attach", after: "attach+1"}, true
	case "activate-refresh-token":
		return usage{after: "+2"}, true
	case "user-secrets":
		return usage{after: "set+2"}, true
	case "twine":
		return usage{when: "upload", flags: "-p"}, true
	case "sqlcmd", "bcp", "osql", "tsql", "ipmitool", "mosquitto_pub", "mosquitto_sub", "zip", "unzip":
		return usage{flags: "-P"}, true
	case "redis-cli", "valkey-cli", "keydb-cli", "redis-benchmark":
		return usage{flags: "-a", after: "auth+1 AUTH+1 AUTH+2"}, true
	case "ldapsearch", "ldapadd", "ldapmodify", "ldapdelete", "ldapwhoami":
		return usage{flags: "-w"}, true
	case "ldappasswd", "slappasswd":
		return usage{flags: "-w -s -a"}, true
	case "snmpwalk", "snmpget", "snmpset", "snmpbulkwalk", "snmpgetnext", "snmptable":
		return usage{flags: "-c -A -X"}, true
	case "curl":
		return usage{pairs: "-u --user -U --proxy-user -E --cert", cookies: "-b", flags: "--oauth2-bearer"}, true
	case "http", "https", "xh", "ab", "hey", "wbinfo":
		return usage{pairs: "-a --auth -A"}, true
	case "net":
		return usage{when: "user ads rpc", pairs: "-U", after: "user+2"}, true
	case "etcdctl", "lftp", "smbclient", "rpcclient", "smbmap", "winexe", "ctr":
		return usage{pairs: "-u -U --user"}, true
	case "ssh-keygen":
		return usage{flags: "-N -P"}, true
	case "openssl":
		return usage{flags: "-k -K", after: "passwd+1"}, true
	case "security":
		return usage{when: "add-generic-password add-internet-password unlock-keychain create-keychain import", flags: "-w -p -P"}, true
	case "gh", "glab":
		return usage{when: "secret", flags: "-b --body"}, true
	case "aws":
		return usage{when: "SecureString", flags: "--value"}, true
	case "keyvault":
		return usage{when: "secret", flags: "--value"}, true
	case "vault", "bao":
		return usage{when: "login unseal unwrap", after: "login+1 unseal+1 unwrap+1"}, true
	case "rabbitmqctl":
		return usage{after: "add_user+2 change_password+2 authenticate_user+2"}, true
	case "htpasswd":
		return usage{when: "-b -bc -cb -nb -bn -Bb -bB -nbB -Bbn -Bbc -bBc -cbB -nBb -bnB -bBn -cBb -nbm -bm", after: "+last"}, true
	case "xfreerdp", "xfreerdp3", "wlfreerdp":
		return usage{prefix: "/p:"}, true
	case "wpa_passphrase":
		return usage{after: "+2"}, true
	case "pulumi":
		return usage{when: "--secret", after: "set+2"}, true
	case "mc":
		return usage{when: "alias", after: "set+4"}, true
	case "ansible-vault":
		return usage{after: "encrypt_string+1"}, true
	case "sqlplus", "expdp", "impdp", "rman", "sqlldr":
		return usage{logon: true}, true
	}
	return usage{}, false
}
