package memory

import (
	"net/netip"
	"slices"
	"strings"
	"unicode"
)

// splitFix finds a problem and its solution in one sentence. Where the text is
// known to be a fix, any dash or colon may part them.
func splitFix(text string, known bool) (problem, solution string, ok bool) {
	cut := func(separators string) bool {
		for separator := range strings.SplitSeq(separators, "|") {
			if at := indexFold(text, separator); at > 0 && (!unicode.IsLetter(rune(separator[0])) || !isLetter(text[at-1])) {
				problem, solution = tidyProblem(text[:at]), strings.TrimLeft(text[at+len(separator):], " :,")
				if ok = problem != "" && solution != ""; ok {
					return true
				}
			}
		}
		return false
	}
	if cut(solutionLabels) {
		return problem, solution, true
	}
	lead := " " + fold(text) + " "
	opens := func(openings string) bool {
		return slices.ContainsFunc(strings.Split(openings, "|"), func(o string) bool { return strings.HasPrefix(lead, " "+o+" ") })
	}
	if opens(fixOpenings) && cut(": |, | with | by | com | con | run | use ") {
		return problem, solution, true
	}
	trouble := func() bool { return known || describesTrouble(problem) }
	if cut("→|=>|->") && trouble() || cut(solvedWords) && (trouble() || opens("fixed solved resolved resolvi corrigi arregle solucione")) {
		return problem, solution, true
	}
	for _, separator := range []string{", ", ": ", "; ", ". ", " — ", " – ", " - ", " then "} {
		for at := range len(text) {
			if rest, found := strings.CutPrefix(text[at:], separator); found && at > 0 {
				verb, _, _ := strings.Cut(fold(rest[:min(len(rest), 40)]), " ")
				if problem, solution = tidyProblem(text[:at]), rest; among(verb, remedyVerbs) && trouble() {
					return problem, solution, true
				}
			}
		}
	}
	return problem, solution, known && cut(" — | – | - |: |; ")
}

const (
	solutionLabels = "solution:|solução:|solucao:|solución:|solucion:|workaround:|fix:|fixed:|solved:|resolved:|resolvido:|correção:|arreglo:|resuelto:|" +
		"the fix is to |the fix was to |the fix is |the fix was |fix is to |fix was to |the solution is to |the solution was to |the solution is |the solution was |the workaround is |" +
		"a solução é |a solução foi |a solucao e |a solucao foi |la solución es |la solución fue |la solucion es |la solucion fue |" +
		"fixed by |fixed it by |fixed with |fixed it with |solved by |solved it by |solved with |solved it with |fix it with |fix it by |" +
		"resolvido com |resolvida com |resolvi com |resolve com |resolve-se com |resolveu com |corrigido com |corrigida com |corrige com |" +
		"se resuelve con |se resolvió con |se soluciona con |se solucionó con |se arregla con |se arregló con |resuelto con |solucionado con |arreglado con "
	solvedWords = "resolved by |resolved with |fix with |fix by |fixed after |resolvido |resolvida |resolvi |corrigido |se resuelve |se resolvió |se soluciona |se solucionó |se arregla |se arregló |resuelto |solucionado |" +
		"solution |solução |solución | by | with | com | con "
	fixOpenings = "to fix|to solve|fix for|solution for|solution to|workaround for|para resolver|para corrigir|solucao para|para arreglar|para solucionar|solucion para"
	remedyVerbs = "run rerun restart reboot use set add delete remove clear flush update upgrade install reinstall increase raise lower disable enable renew kill just try sudo " +
		"rode rodar execute executar reinicie reiniciar usar limpe limpar atualize atualizar instale instalar aumente aumentar remova remover apague apagar basta " +
		"ejecuta ejecutar ejecute reinicia usa limpia limpiar actualiza actualizar instala aumenta borra borrar elimina eliminar"
	troubleWords = "error errors fails fail failed failing failure broken breaks crash crashes crashing crashloopbackoff hangs stuck timeout timeouts times timed refused denied expired expires " +
		"offline down full slow bug problem issue cannot t not no missing unreachable oom oomkilled locked drops leak 401 403 404 500 502 503 504 " +
		"erro erros falha falhar falhou falhando trava travar travou travado quebra quebrou cai cair caiu lento cheio negado recusada expirado expirou nao problema " +
		"errores falla fallo fallando cuelga cae caido lleno denegado rechazada caducado"
)

func describesTrouble(text string) bool {
	words := fold(text)
	return hasWord(words, troubleWords) || strings.Contains(words, "error") || strings.Contains(words, "exception") || strings.Contains(words, "denied")
}

func isLetter(c byte) bool { return c >= 0x80 || unicode.IsLetter(rune(c)) }

func indexFold(text, part string) int {
	for at := 0; at+len(part) <= len(text); at++ {
		if text[at]|0x20 == part[0]|0x20 && strings.EqualFold(text[at:at+len(part)], part) {
			return at
		}
	}
	return -1
}

func tidyProblem(text string) string {
	if label, rest, ok := strings.Cut(text, ":"); ok && among(fold(label), "problem problema") {
		text = rest
	}
	for _, link := range []string{" is", " was", " and", " foi", " e", " se", " y", " fue", " I"} {
		text = strings.TrimSuffix(strings.TrimRight(text, " .,;:—–→=>-"), link)
	}
	return strings.TrimSpace(strings.TrimRight(text, " .,;:—–"))
}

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
	s := server{name(words[:at]), kinds[at]}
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
