package memory

import (
	"net/netip"
	"slices"
	"strings"
)

// addressKind tells apart the addresses that one server may have at once.
type addressKind int

const (
	noAddress addressKind = iota
	networkAddress
	cloudResource
)

const (
	topDomains = "com net org io dev app cloud co ai gov edu info biz tech xyz me us uk de fr eu br pt es ar mx cl pe uy ca au nl ch it " +
		"local internal lan corp home arpa test example invalid intranet intra private localdomain svc consul prod staging"
	serverWords = "server servers host hostname endpoint bastion servidor servidores ip"
	stageWords  = "prod production producao produccion staging stage homologacao dev qa test sandbox primary secondary replica backup old"
	// fillerWords say nothing about which server is meant.
	fillerWords = "server host hostname endpoint ip address url is are was now at on the a an of for to has have new moved changed its s lives runs " +
		"servidor endereco e eh o do da de no na em agora novo nova mudou para esta fica tem " +
		"direccion es el la del en ahora nuevo nueva cambio tiene su se"
)

func addressOf(word string) addressKind {
	word = strings.ToLower(strings.Trim(word, "()<>\"'`,;!?"))
	word = strings.TrimRight(word, ".:")
	if id, ok := strings.CutPrefix(word, "i-"); ok && len(id) >= 8 && strings.Trim(id, digits+"abcdef") == "" || strings.HasPrefix(word, "arn:") {
		return cloudResource
	}
	if strings.Contains(word, "://") {
		return networkAddress
	}
	_, host, _ := cutLast("="+word, "=")
	user, host, _ := cutLast("@"+host, "@")
	host, _, _ = strings.Cut(host, "/")
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil && (ip.Is4() || strings.ContainsAny(host, digits)) {
		return networkAddress
	} else if _, err := netip.ParseAddrPort(host); err == nil {
		return networkAddress
	}
	host, port, _ := strings.Cut(host, ":")
	name, top, dotted := cutLast(host, ".")
	switch {
	case name == "" || strings.Trim(name, digits+".") == "":
	case dotted && among(top, topDomains) && name[0] != '.' && (user == "" || strings.Contains(name, ".") || port != "" || isLogin(user)):
		return networkAddress // and not someone's mail
	case !dotted && (len(port) > 1 && len(port) < 6 && strings.Trim(port, digits) == "" && (len(port) > 3 || host == "localhost") || isLogin(user)):
		return networkAddress
	}
	return noAddress
}

func isLogin(user string) bool {
	return among(strings.TrimPrefix(user, "@"), "root admin ubuntu ec2-user ops deploy pi core git")
}

// server is what a reference says: which machine, and what kind of address.
type server struct {
	name string
	kind addressKind
}

func serverIn(text string) server {
	words := strings.Fields(text)
	kinds := make([]addressKind, len(words))
	for i, word := range words {
		if i == 0 || !among(fold(words[i-1]), "version versao v kernel release") {
			kinds[i] = addressOf(word)
		}
	}
	at := slices.IndexFunc(kinds, func(k addressKind) bool { return k != noAddress })
	if n := len(words); at < 0 && n > 1 && n < 9 && hasWord(fold(text), serverWords) && looksLikeHost(words[n-1]) {
		at, kinds[n-1] = n-1, networkAddress // "the bastion host is jump-01"
	}
	if at < 0 {
		return server{}
	}
	name := func(words []string) string {
		parts := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return fold(word) == "" || among(fold(word), fillerWords) })
		// "server A" and "server B" differ by a word that is otherwise an article.
		if i := slices.IndexFunc(words, func(w string) bool { return strings.TrimRight(w, ":") == "A" || strings.TrimRight(w, ":") == "E" }); i > 0 {
			parts = append(parts, words[i])
		}
		parts = strings.Fields(fold(strings.Join(parts, " ")))
		slices.Sort(parts)
		return strings.Join(parts, " ")
	}
	// "db 10.0.0.1 (prod)" and "db 10.0.0.2 (staging)" are two servers.
	qualifiers := slices.DeleteFunc(slices.Clone(words[at+1:]), func(word string) bool { return !among(fold(word), stageWords) })
	s := server{name(words[:at]), kinds[at]}
	if s.name != "" {
		s.name = name(slices.Concat(words[:at], qualifiers))
	}
	if second := slices.IndexFunc(kinds[at+1:], func(k addressKind) bool { return k != noAddress }); s.name == "" && second >= 0 {
		s = server{name(words[:at+1+second]), kinds[at+1+second]} // "db.acme.test is 10.0.0.5"
	} else if s.name == "" {
		s.name = name(words[at+1:])
	}
	return s
}

func looksLikeHost(word string) bool {
	word = strings.TrimRight(word, ".")
	return word != "" && isLetter(word[0]) && strings.ContainsAny(word, digits) && !strings.ContainsAny(word, "/#")
}

// moveAddress puts the address of a bare "dns is now 10.0.0.9" into the line
// that had the old one, so that what else the line said stays.
func moveAddress(line, statement string) (string, bool) {
	is := func(word string) bool { return addressOf(word) != noAddress }
	said, words := strings.Fields(statement), strings.Fields(line)
	at := slices.IndexFunc(words, is)
	if at < 0 || slices.ContainsFunc(words[at+1:], is) || slices.IndexFunc(said, is) != len(said)-1 {
		return "", false
	}
	old, address := strings.Trim(words[at], "()`,;."), strings.TrimRight(said[len(said)-1], ".")
	if login, _, ok := strings.Cut(old, "@"); ok && !strings.ContainsAny(address, "@/") && !strings.Contains(login, "/") {
		address = login + "@" + address
	}
	return strings.Replace(line, old, address, 1), true
}
