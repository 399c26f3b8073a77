package memory

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"shellmem/internal/home"
)

type language int

const (
	english language = iota
	portuguese
	spanish
)

// phrase is one thing said in each language.
type phrase [3]string

// section is a heading that we understand.
type section struct {
	kind  Kind
	title phrase // as we write it
	names phrase // as people write it: folded, between bars
}

// sections are in the order of a new file.
var sections = [...]section{
	{KindContext, phrase{"User Context", "Contexto do Usuário", "Contexto del Usuario"},
		phrase{"|user context|about me|user profile|user preferences|preferences|", "|contexto do usuario|contexto do utilizador|sobre mim|", "|contexto del usuario|contexto de usuario|sobre mi|preferencias|"}},
	{KindReference, phrase{"Quick Reference", "Referência Rápida", "Referencia Rápida"},
		phrase{"|quick reference|quick references|", "|referencia rapida|referencias rapidas|", "|referencia rapida|referencias rapidas|"}},
	{KindProject, phrase{"Active Projects", "Projetos Ativos", "Proyectos Activos"},
		phrase{"|active projects|projects|", "|projetos ativos|projectos activos|projetos|", "|proyectos activos|proyectos|"}},
	{KindTask, phrase{"Pending Tasks", "Tarefas Pendentes", "Tareas Pendientes"},
		phrase{"|pending tasks|open tasks|tasks|pending|todo|to do|", "|tarefas pendentes|tarefas|pendentes|pendencias|", "|tareas pendientes|tareas|pendientes|"}},
	{KindDone, phrase{"Completed Tasks", "Tarefas Concluídas", "Tareas Completadas"},
		phrase{"|completed tasks|done tasks|finished tasks|completed|done|", "|tarefas concluidas|tarefas completas|tarefas feitas|concluidas|", "|tareas completadas|tareas concluidas|tareas terminadas|tareas finalizadas|tareas hechas|completadas|"}},
	{KindNote, phrase{"Quick Notes", "Notas Rápidas", "Notas Rápidas"},
		phrase{"|quick notes|notes|", "|notas rapidas|notas|anotacoes|", "|notas rapidas|notas|apuntes|"}},
	{KindDecision, phrase{"Decisions", "Decisões", "Decisiones"},
		phrase{"|decisions|", "|decisoes|", "|decisiones|"}},
	{KindRuledOut, phrase{"Ruled Out", "Hipóteses Descartadas", "Hipótesis Descartadas"},
		phrase{"|ruled out|ruled out hypotheses|", "|hipoteses descartadas|descartado|", "|hipotesis descartadas|descartado|"}},
	{KindFix, phrase{"Personal Runbook", "Runbook Pessoal", "Runbook Personal"},
		phrase{"|personal runbook|runbook|known fixes|", "|runbook pessoal|", "|runbook personal|"}},
	{KindSession, phrase{"Recent Sessions", "Histórico de Sessões Recentes", "Historial de Sesiones Recientes"},
		phrase{"|recent sessions|recent session history|recent sessions history|session history|sessions|", "|historico de sessoes recentes|historico de sessoes|sessoes recentes|sessoes|", "|historial de sesiones recientes|historial de sesiones|historico de sesiones recientes|sesiones recientes|sesiones|"}},
}

var (
	priorityTitles = [...]phrase{{"Urgent", "Urgente", "Urgente"}, {"Important", "Importante", "Importante"}, {"When possible", "Quando possível", "Cuando sea posible"}}
	wordMemory     = phrase{"Memory", "Memória", "Memoria"}
	wordPreference = phrase{"Preference", "Preferência", "Preferencia"}
	wordCorrection = phrase{"Correction", "Correção", "Corrección"}
	wordSession    = phrase{"session", "sessão", "sesión"}
	wordCommands   = phrase{"commands", "comandos", "comandos"}
	wordModel      = phrase{" (model)", " (modelo)", " (modelo)"}
)

// order is the place of a kind's section in a new file, or -1.
func order(kind Kind) int {
	return slices.IndexFunc(sections[:], func(s section) bool { return s.kind == kind })
}

// sectionNamed recognises a heading, and says which languages spell it so.
func sectionNamed(heading string) (kind Kind, speaks [3]bool) {
	for _, s := range sections {
		for lang, title := range s.title {
			if title == heading { // most are as we wrote them
				kind, speaks[lang] = s.kind, true
			}
		}
	}
	if kind != "" {
		return kind, speaks
	}
	heading, _, _ = strings.Cut(heading, "(") // "Recent sessions (7 days)"
	name := "|" + strings.TrimLeft(fold(heading), digits+" ") + "|"
	for _, s := range sections {
		for lang, names := range s.names {
			if strings.Contains(names, name) {
				kind, speaks[lang] = s.kind, true
			}
		}
	}
	return kind, speaks
}

// priorityNamed recognises a heading such as "🔴 P1 — Urgente".
func priorityNamed(heading string) Priority {
	if _, light := cutLight(heading); light != "" {
		return ParsePriority(light)
	}
	words := " " + fold(heading) + " "
	names := [...]string{"urgent urgente high alta", "important importante medium media", "possible possivel posible low baixa baja someday"}
	for p := P1; p <= P3; p++ {
		if strings.Contains(words, " p"+digits[p:p+1]+" ") || strings.Contains(heading, p.Emoji()) {
			return p
		}
	}
	return Priority(1 + slices.IndexFunc(names[:], func(list string) bool { return hasWord(words, list) }))
}

// preferredLanguage is that of new files: the configured one, else the locale's.
func preferredLanguage(h *home.Home) language {
	lang := h.Config.Memory.Language
	if lang.Code == "" {
		_ = lang.UnmarshalText([]byte(cmp.Or(h.Getenv("LC_ALL"), h.Getenv("LC_MESSAGES"), h.Getenv("LANG")))) // any other is English
	}
	switch lang.Code {
	case "pt":
		return portuguese
	case "es":
		return spanish
	}
	return english
}

const digits = "0123456789"

// fold reduces text to its words, in lower case and without accents.
func fold(text string) string {
	return strings.Join(strings.Fields(strings.Map(func(r rune) rune {
		switch {
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			return unicode.ToLower(r)
		case unicode.Is(unicode.Mn, r):
			return -1
		}
		return ' '
	}, norm.NFD.String(text))), " ")
}

// among reports whether word is in a list parted by spaces.
func among(word, list string) bool {
	for known := range strings.FieldsSeq(list) {
		if known == word {
			return true
		}
	}
	return false
}

// hasWord reports whether any word of folded text is in the list.
func hasWord(folded, list string) bool {
	return slices.ContainsFunc(strings.Fields(folded), func(word string) bool { return among(word, list) })
}

// gist is what two statements of one fact have in common.
func gist(text string) string {
	return strings.TrimRight(strings.ToLower(strings.Join(strings.Fields(norm.NFC.String(text)), " ")), ".!; ")
}
