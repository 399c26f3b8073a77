package wording

import (
	"net/netip"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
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
	if id, ok := strings.CutPrefix(word, "i-"); ok && len(id) >= 8 && strings.Trim(id, Digits+"abcdef") == "" || strings.HasPrefix(word, "arn:") {
		return cloudResource
	}
	if strings.Contains(word, "://") {
		return networkAddress
	}
	_, host, _ := strings.CutLast("="+word, "=")
	user, host, _ := strings.CutLast("@"+host, "@")
	host, _, _ = strings.Cut(host, "/")
	if ip, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil && (ip.Is4() || strings.ContainsAny(host, Digits)) {
		return networkAddress
	} else if _, err := netip.ParseAddrPort(host); err == nil {
		return networkAddress
	}
	host, port, _ := strings.Cut(host, ":")
	name, top, dotted := strings.CutLast(host, ".")
	switch {
	case name == "" || strings.Trim(name, Digits+".") == "":
	case dotted && cmdline.Among(top, topDomains) && name[0] != '.' && (user == "" || strings.Contains(name, ".") || port != "" || isLogin(user)):
		return networkAddress // and not someone's mail
	case !dotted && (len(port) > 1 && len(port) < 6 && strings.Trim(port, Digits) == "" && (len(port) > 3 || host == "localhost") || isLogin(user)):
		return networkAddress
	}
	return noAddress
}

func isLogin(user string) bool {
	return cmdline.Among(strings.TrimPrefix(user, "@"), "root admin ubuntu ec2-user ops deploy pi core git")
}

// Server is what a reference says: which machine, and what kind of address.
type Server struct {
	Name string
	kind addressKind
}

// ServerIn returns the server whose address text gives, or the zero value.
func ServerIn(text string) Server {
	words := strings.Fields(text)
	kinds := make([]addressKind, len(words))
	for i, word := range words {
		if i == 0 || !cmdline.Among(Fold(words[i-1]), "version versao v kernel release") {
			kinds[i] = addressOf(word)
		}
	}
	at := slices.IndexFunc(kinds, func(k addressKind) bool { return k != noAddress })
	if n := len(words); at < 0 && n > 1 && n < 9 && HasWord(Fold(text), serverWords) && looksLikeHost(words[n-1]) {
		at, kinds[n-1] = n-1, networkAddress // "the bastion host is jump-01"
	}
	if at < 0 {
		return Server{}
	}
	name := func(words []string) string {
		parts := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return Fold(word) == "" || cmdline.Among(Fold(word), fillerWords) })
		// "server A" and "server B" differ by a word that is otherwise an article.
		if i := slices.IndexFunc(words, func(w string) bool { return strings.TrimRight(w, ":") == "A" || strings.TrimRight(w, ":") == "E" }); i > 0 {
			parts = append(parts, words[i])
		}
		parts = strings.Fields(Fold(strings.Join(parts, " ")))
		slices.Sort(parts)
		return strings.Join(parts, " ")
	}
	// "db 10.0.0.1 (prod)" and "db 10.0.0.2 (staging)" are two servers.
	qualifiers := slices.DeleteFunc(slices.Clone(words[at+1:]), func(word string) bool { return !cmdline.Among(Fold(word), stageWords) })
	s := Server{name(words[:at]), kinds[at]}
	if s.Name != "" {
		s.Name = name(slices.Concat(words[:at], qualifiers))
	}
	if second := slices.IndexFunc(kinds[at+1:], func(k addressKind) bool { return k != noAddress }); s.Name == "" && second >= 0 {
		s = Server{name(words[:at+1+second]), kinds[at+1+second]} // "db.acme.test is 10.0.0.5"
	} else if s.Name == "" {
		s.Name = name(words[at+1:])
	}
	return s
}

func looksLikeHost(word string) bool {
	word = strings.TrimRight(word, ".")
	return word != "" && IsLetter(word[0]) && strings.ContainsAny(word, Digits) && !strings.ContainsAny(word, "/#")
}

// MoveAddress puts the address of a bare "dns is now 10.0.0.9" into the line
// that had the old one, so that what else the line said stays.
func MoveAddress(line, statement string) (string, bool) {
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
