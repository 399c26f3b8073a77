package redact

import (
	"path"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
)

// class says how much a name tells about its value.
type class int

const (
	harmless class = iota
	maybe          // "key", "auth": a secret only if the value looks generated
	likely         // "token_github": a secret unless the value is plain words
	secret         // "api_key", "client_secret"
	password       // as secret, and people choose it, so it may look like anything
)

// The words that make a name a secret's, in English, Portuguese and Spanish.
const (
	passwordEndings = "password passwd passwrd pasword passphrase passcode pass pwd pword"
	suffixes        = passwordEndings + " token secret key" // these count at the end of any word
	passwordWords   = "passwords passw psw pswd psk senha contraseña contrasena passwort kennwort wachtwoord masterauth passin passout mnemonic"
	secretWords     = "segredo secreto authorization cookie setcookie identified authtok"
	likelyWords     = "pin otp totp bearer community rocommunity rwcommunity credentials credential creds cred hmac pepper tok chave clave"
	maybeWords      = "auth appid ticket encrypt pat jwt sig signature salt session sessionid jsessionid phpsessid sid keys secrets tokens license licence " +
		"seed private sas unseal gossip sensitive signing"
	// pairedWords name a secret only after a certain word.
	pairedWords = "login headers api code codes phrase passe"
	lexicon     = suffixes + " " + passwordWords + " " + secretWords + " " + likelyWords + " " + maybeWords + " " + pairedWords
)

// SecretName reports whether a variable or field of this name holds a secret.
func SecretName(name string) bool {
	c := classify(name)
	return c >= likely || c == maybe && strings.HasSuffix(name, "KEY")
}

// describing lists words that make a name say something about a secret, as in
// "password_file", instead of holding one.
const describing = "file files filename path dir directory name names id ids arn url uri endpoint host port user username " +
	"length len size min max count type types kind policy ttl age days expiry expires expiration expired lifetime timeout " +
	"stdin fd env var ref refs enabled enable disabled required authentication method mode format algorithm alg encryption " +
	"prompt command cmd helper provider store manager version last used at date time changed reset rotation usage state status " +
	"spec prefix field header label location source selector namespace engine backend server service ring pair fingerprint " +
	"sock socket error errors limit review accessor duration renewable policies only issuer audience scope scopes region project bits"

// endings lists what ends the name of a file or a host.
const endings = ".txt .json .yaml .yml .go .py .js .ts .tf .sh .md .pem .crt .conf .cfg .log .com .io .org .net .d"

func classify(name string) class {
	if cmdline.Among(path.Ext(name), endings) {
		return harmless
	}
	if name == "sshpass" {
		return harmless // the program, and not its variable
	}
	if among(name, "keymaterial key-string keystring") {
		return password
	}
	if strings.HasSuffix(name, "auth.user.info") { // Kafka's, of a user and a password
		return likely
	}
	var buffer [12]string
	words := splitName(buffer[:0], name)
	for i, word := range slices.Backward(words) {
		previous := ""
		if i > 0 {
			previous = words[i-1]
		}
		c := classifyWord(previous, word)
		if c == harmless {
			continue
		}
		const mostQualifiers = 3
		if len(words)-i-1 > mostQualifiers {
			return harmless
		}
		for _, after := range words[i+1:] {
			switch {
			case after == "id" && (word == "session" || word == "secret" && name[0] != '-'):
				c = maybe // Vault's and Consul's are secrets; AWS's is a name
			case cmdline.Among(after, describing), cmdline.Among(word, "private seed license licence sensitive signing login api"):
				return harmless
			case !cmdline.Among(after, "data value string material content base base64 b64 hash plain text confirmation confirm new old prod production staging dev test admin root db") && name != strings.ToUpper(name):
				c = min(c, likely)
			}
		}
		if c == maybe && i > 0 { // TOKEN_API, password_salt
			c = max(c, min(classify(strings.Join(words[:i], "_")), secret))
		}
		return c
	}
	return harmless
}

func classifyWord(previous, word string) class {
	switch {
	case cmdline.Among(word, "bypass compass surpass nopasswd nopassword askpass nopass htpasswd chpasswd mkpasswd gpasswd smbpasswd gopass lpass "+
		"getpass oldpwd monkey hotkey turkey"):
		return harmless
	case cmdline.Among(word, passwordWords) || hasAny(word, strings.HasSuffix, passwordEndings+" pw"):
		return unless(previous, "proxy fastcgi uwsgi grpc first second single multi ask no without", word, password)
	case strings.HasSuffix(word, "token"):
		return unless(previous, "next page continuation starting pagination idempotency request unexpected automount change input output max total", word, secret)
	case strings.HasSuffix(word, "secret"):
		return unless(previous, "existing pull tls external sealed from", word, secret)
	case word == "key", word == "chave", word == "clave":
		return classifyKey(previous, word)
	case strings.HasSuffix(word, "key"):
		return classifyKey(strings.TrimSuffix(word, "key"), "key")
	case word != "keys" && strings.HasSuffix(word, "keys") && classifyKey(strings.TrimSuffix(word, "keys"), "key") == secret:
		return likely
	case cmdline.Among(word, secretWords):
		return secret
	case word == "auth" && previous != "", cmdline.Among(word, likelyWords):
		return likely
	case cmdline.Among(word, maybeWords):
		return maybe
	case !cmdline.Among(word, pairedWords):
		return harmless
	}
	switch previous + " " + word {
	case "art api", "recovery code", "recovery codes", "backup codes", "scratch codes", "access code", "activation code", "auth code", "authorization code":
		return secret
	case "pass phrase", "seed phrase", "recovery phrase", "encryption phrase", "secret phrase", "de passe":
		return password
	case "otlp headers":
		return maybe
	}
	if previous != "" && (word == "login" || word == "api") {
		return maybe
	}
	return harmless
}

// unless returns c, or harmless after one of the given words. A proxy has a password, though nginx's proxy_pass is none.
func unless(previous, list, word string, c class) class {
	if cmdline.Among(previous, list) && (previous != "proxy" || word == "pass") {
		return harmless
	}
	return c
}

func classifyKey(previous, word string) class {
	switch {
	case cmdline.Among(previous, "api secret private priv access master encryption encrypt enc signing license licence account "+
		"shared preshared app application auth authentication client session storage admin subscription unseal recovery integration hmac jwt "+
		"activation isakmp wep wpa wifi aes crypt crypto cipher decryption enrollment registration ingest ingestion write product security"):
		return secret
	case cmdline.Among(previous, "public pub host partition sort hash range foreign cache kms gpg pgp recv idempotency "+
		"object tag label topology parameter project issue row unique duplicate bind palabra palabras palavra palavras pública publica"):
		return harmless
	case word == "key":
		return maybe
	}
	return likely
}

// splitName appends the lower-case words of snake_case, kebab-case or CamelCase.
func splitName(words []string, name string) []string {
	lower := strings.ToLower(name)
	if len(lower) != len(name) {
		return words
	}
	start := 0
	for i := 0; i <= len(name) && len(words) < cap(words); i++ {
		letter := i < len(name) && (isLetter(name[i]) || name[i] >= 0x80)
		hump := letter && i > start && isUpper(name[i]) &&
			(isLower(name[i-1]) || i+1 < len(name) && isLower(name[i+1]) && isUpper(name[i-1]))
		if letter && !hump {
			continue
		}
		if i > start {
			words = append(words, lower[start:i])
		}
		if start = i; !letter {
			start++
		}
	}
	return words
}
