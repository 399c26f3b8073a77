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

// isStem reports whether three lower-case bytes occur in some word that
// classify knows. It keeps classify away from nearly every word of a text.
func isStem(three uint32) bool {
	const a, b = 1 << 16, 1 << 8
	switch three {
	case 'p'*a + 'a'*b + 's', 'p'*a + 'w'*b + 'd', 'p'*a + 's'*b + 'w', 'p'*a + 's'*b + 'k', 'p'*a + 'i'*b + 'n',
		'e'*a + 'c'*b + 'r', 't'*a + 'o'*b + 'k', 'k'*a + 'e'*b + 'y', 'r'*a + 'e'*b + 'd', 'u'*a + 't'*b + 'h',
		'n'*a + 'h'*b + 'a', 'a'*a + 's'*b + 'e', 'a'*a + 'v'*b + 'e', 'o'*a + 'k'*b + 'i', 'b'*a + 'e'*b + 'a',
		's'*a + 'i'*b + 'g', 's'*a + 'e'*b + 's', 's'*a + 'a'*b + 'l', 'j'*a + 'w'*b + 't', 'o'*a + 't'*b + 'p',
		'm'*a + 'u'*b + 'n', 'i'*a + 'f'*b + 'i', 's'*a + 'i'*b + 'd', ('_'|0x20)*a + 'p'*b + 'a', 'o'*a + 'n'*b + 'a',
		'n'*a + 'c'*b + 'r', 'a'*a + 'p'*b + 'i', 't'*a + 'l'*b + 'p':
		return true
	}
	return three&0xffff == 'p'*b+'w'
}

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
	if name == "SSHPASS" || name == "-passin" || name == "-passout" {
		return password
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
			case cmdline.Among(after, describing):
				return harmless
			case !cmdline.Among(after, "data value string base base64 b64 hash plain text confirmation") && name != strings.ToUpper(name):
				c = min(c, likely)
			}
		}
		return c
	}
	return harmless
}

func classifyWord(previous, word string) class {
	switch word {
	case "passwords", "pass", "pwd", "pw", "psw", "pswd", "psk", "senha", "contraseña", "contrasena":
		if cmdline.Among(previous, "proxy fastcgi uwsgi grpc first second single multi ask no") {
			return harmless
		}
		return password
	case "key", "chave", "clave":
		return classifyKey(previous, word)
	case "segredo", "secreto", "authorization", "cookie", "masterauth", "identified":
		return secret
	case "pin", "otp", "totp", "bearer", "community", "rocommunity", "rwcommunity", "credentials", "credential", "creds":
		return likely
	case "auth":
		if cmdline.Among(previous, "basic rediscli redis http proxy") {
			return likely
		}
		return maybe
	case "login":
		if previous == "sonar" || previous == "dsonar" {
			return maybe
		}
	case "headers":
		if previous == "otlp" { // OpenTelemetry's, which carry the vendor's key
			return maybe
		}
	case "api":
		if previous == "art" { // JFrog's header
			return secret
		}
	case "encrypt", "pat", "jwt", "sig", "signature", "salt", "session", "sessionid", "jsessionid", "phpsessid", "sid", "keys", "secrets", "tokens":
		return maybe
	case "bypass", "compass", "surpass", "nopasswd", "nopassword", "askpass", "nopass", "htpasswd", "chpasswd", "mkpasswd", "gpasswd", "smbpasswd", "sshpass", "gopass", "lpass", "getpass":
		return harmless
	}
	switch {
	case hasAny(word, strings.HasSuffix, "password passwd passphrase passcode pass bindpw rootpw dbpwd"):
		if cmdline.Among(previous, "no ask without") {
			return harmless
		}
		return password
	case strings.HasSuffix(word, "token"), word == "authtok":
		if cmdline.Among(previous, "next page continuation starting pagination idempotency request unexpected automount change") {
			return harmless
		}
		return secret
	case strings.HasSuffix(word, "secret"):
		if cmdline.Among(previous, "existing pull tls external sealed from") {
			return harmless
		}
		return secret
	case strings.HasSuffix(word, "key"):
		return classifyKey(strings.TrimSuffix(word, "key"), "key")
	}
	return harmless
}

func classifyKey(previous, word string) class {
	switch {
	case cmdline.Among(previous, "api secret private priv access master encryption encrypt signing license licence account "+
		"shared preshared app application auth client session storage admin subscription unseal recovery integration hmac jwt activation isakmp"):
		return secret
	case cmdline.Among(previous, "public pub host partition sort hash range foreign cache kms gpg pgp recv idempotency "+
		"object tag label topology parameter pública publica"):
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
