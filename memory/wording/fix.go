package wording

import (
	"slices"
	"strings"
	"unicode"

	"shellmem/internal/cmdline"
)

// SplitFix finds a problem and its solution in one sentence. Where the text is
// known to be a fix, any dash or colon may part them.
func SplitFix(text string, known bool) (problem, solution string, ok bool) {
	cut := func(separators string) bool {
		for separator := range strings.SplitSeq(separators, "|") {
			if at := indexFold(text, separator); at > 0 && (!unicode.IsLetter(rune(separator[0])) || !IsLetter(text[at-1])) {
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
	lead := " " + Fold(text) + " "
	opens := func(openings string) bool {
		return slices.ContainsFunc(strings.Split(openings, "|"), func(o string) bool { return strings.HasPrefix(lead, " "+o+" ") })
	}
	if opens(fixOpenings) && cut(": |, | with | by | com | con | run | use ") {
		return problem, solution, true
	}
	trouble := func() bool { return known || describesTrouble(problem) }
	remedy := func(text string) bool {
		verb, _, _ := strings.Cut(Fold(text[:min(len(text), 40)]), " ")
		return cmdline.Among(verb, remedyVerbs)
	}
	if cut("→|=>|->") && (trouble() || remedy(solution)) || cut(solvedWords) && trouble() ||
		opens("fixed|solved|resolved|resolvi|corrigi|arregle|solucione") && cut(" by | with | com | con |: ") {
		return problem, solution, true
	}
	for _, separator := range []string{", ", ": ", "; ", ". ", " — ", " – ", " - ", " then "} {
		for at := range len(text) {
			if rest, found := strings.CutPrefix(text[at:], separator); found && at > 0 {
				if problem, solution = tidyProblem(text[:at]), rest; remedy(rest) && trouble() {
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
	solvedWords = "resolved by |resolved with |fix with |fix by |fixed after |resolvido |resolvida |resolvi |corrigido |se resuelve |se resolvió |se soluciona |se solucionó |se arregla |se arregló |resuelto |solucionado "
	fixOpenings = "to fix|to solve|fix for|solution for|solution to|workaround for|para resolver|para corrigir|solucao para|para arreglar|para solucionar|solucion para"
	remedyVerbs = "run rerun restart reboot use set add delete remove clear flush update upgrade install reinstall increase raise lower disable enable renew kill just try sudo " +
		"rode rodar execute executar reinicie reiniciar usar limpe limpar atualize atualizar instale instalar aumente aumentar remova remover apague apagar basta " +
		"ejecuta ejecutar ejecute reinicia usa limpia limpiar actualiza actualizar instala aumenta borra borrar elimina eliminar"
	troubleWords = "error errors fails fail failed failing failure broken breaks crash crashes crashing crashloopbackoff hangs stuck timeout timeouts times timed refused denied expired expires " +
		"offline down full slow bug problem issue cannot t not missing unreachable oom oomkilled locked drops leak 401 403 404 500 502 503 504 " +
		"erro erros falha falhar falhou falhando trava travar travou travado quebra quebrou cai cair caiu lento cheio negado recusada expirado expirou nao problema " +
		"errores falla fallo fallando cuelga cae caido lleno denegado rechazada caducado"
)

func describesTrouble(text string) bool {
	words := Fold(text)
	signs := []string{"error", "exception", "denied", "out of ", "no space", "no route", "no such", "no responde", "no funciona", "no arranca", "no conecta", "no inicia"}
	return HasWord(words, troubleWords) || slices.ContainsFunc(signs, func(sign string) bool { return strings.Contains(words, sign) })
}

func indexFold(text, part string) int {
	for at := 0; at+len(part) <= len(text); at++ {
		if text[at]|0x20 == part[0]|0x20 && strings.EqualFold(text[at:at+len(part)], part) {
			return at
		}
	}
	return -1
}

func tidyProblem(text string) string {
	if label, rest, ok := strings.Cut(text, ":"); ok && cmdline.Among(Fold(label), "problem problema") {
		text = rest
	}
	for _, link := range []string{" is", " was", " and", " foi", " e", " se", " y", " fue", " I"} {
		text = strings.TrimSuffix(strings.TrimRight(text, " .,;:—–→=>-"), link)
	}
	return strings.TrimSpace(strings.TrimRight(text, " .,;:—–"))
}
