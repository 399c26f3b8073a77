package browser

import (
	"strings"
	"unicode/utf8"

	tea "charm.land/bubbletea/v2"

	"shellmem/internal/cmdline"
	"shellmem/internal/ui"
)

func (m *model) key(key tea.KeyPressMsg) tea.Cmd {
	name := key.String()
	m.notice = ""
	switch {
	case m.mode == forgetting:
		return nil // leaving now would leave it half done
	case name == "ctrl+c":
		return tea.Quit
	case m.mode == confirming:
		return m.answer(name)
	case m.loading && (len(m.early) > 0 || cmdline.Among(name, "enter right up down ctrl+p ctrl+n ctrl+o ctrl+s ctrl+x ctrl+y")):
		m.early = append(m.early, key)
		return nil
	}
	switch name {
	case "pgdown":
		m.scroll += m.previewHeight()
	case "pgup":
		m.scroll -= m.previewHeight()
	case "ctrl+y":
		if len(m.rows) > 0 {
			return copyText(m.source.home.Getenv, ui.Clean(m.rows[m.cursor].text))
		}
	case "ctrl+x":
		if len(m.rows) > 0 && m.rows[m.cursor].session != "" {
			m.mode = confirming
		} else {
			m.notice = "Only commands and sessions are forgotten here; see 'shellmem forget --help'."
		}
	default:
		if m.mode == reading {
			m.readingKey(name)
			return nil
		}
		return m.listingKey(name, key.Text)
	}
	return nil
}

func (m *model) answer(name string) tea.Cmd {
	if name != "y" && name != "Y" {
		m.mode = listing
		return nil
	}
	m.mode = forgetting
	m.pageAsked.Add(1) // a preview still on its way would find the record gone
	r := m.rows[m.cursor]
	return func() tea.Msg {
		m.source.mu.Lock()
		defer m.source.mu.Unlock()
		notice, err := m.source.forget(r)
		return noticed{text: notice, err: err, forgot: true}
	}
}

func (m *model) readingKey(name string) {
	switch name {
	case "down", "j", "ctrl+n":
		m.scroll++
	case "up", "k", "ctrl+p":
		m.scroll--
	case "space":
		m.scroll += m.previewHeight()
	case "home", "g":
		m.scroll = 0
	case "end", "G":
		m.scroll = len(m.lines)
	case "esc", "left", "q", "enter", "ctrl+o":
		m.mode = listing
	}
}

func (m *model) listingKey(name, text string) tea.Cmd {
	query := m.place.query
	switch name {
	case "down", "ctrl+n", "ctrl+r":
		return m.moveTo(m.cursor + 1)
	case "up", "ctrl+p":
		return m.moveTo(m.cursor - 1)
	case "home":
		return m.moveTo(0)
	case "end":
		return m.moveTo(len(m.rows) - 1)
	case "tab":
		return m.switchTab(1)
	case "shift+tab":
		return m.switchTab(tabCount - 1)
	case "enter", "right", "ctrl+o", "ctrl+s":
		return m.open(name)
	case "esc", "left", "ctrl+d", "ctrl+g":
		if n := len(m.trail) - 1; n >= 0 {
			back := m.trail[n]
			m.trail = m.trail[:n]
			return m.goTo(back.place, back.cursor)
		} else if name != "left" {
			return tea.Quit
		}
	case "backspace", "ctrl+h":
		_, size := utf8.DecodeLastRuneInString(query)
		return m.retype(query[:len(query)-size])
	case "ctrl+w", "alt+backspace":
		return m.retype(query[:strings.LastIndexByte(strings.TrimRight(query, " "), ' ')+1])
	case "ctrl+u":
		return m.retype("")
	}
	if text != "" {
		return m.retype(query + text)
	}
	return nil
}

// switchTab keeps the project, and leaves the session.
func (m *model) switchTab(by tab) tea.Cmd {
	return m.goTo(place{tab: (m.place.tab + by) % tabCount, project: m.place.project, limit: firstRows}, 0)
}

// open goes into the row under the cursor: a project's sessions, a session's
// commands, or a command's output.
func (m *model) open(key string) tea.Cmd {
	if len(m.rows) == 0 {
		return nil
	}
	r := m.rows[m.cursor]
	next := place{tab: commandsTab, session: r.session, limit: firstRows}
	switch {
	case key == "ctrl+s" && r.session == "":
		return nil
	case key == "ctrl+s":
	case key == "enter" && m.choose && r.record != "":
		m.chosen = ui.Clean(r.text)
		return tea.Quit
	case key == "ctrl+o" || m.place.tab == commandsTab:
		m.mode = reading
		return nil
	case m.place.tab == projectsTab:
		next.tab, next.project = sessionsTab, r.project
	}
	m.trail = append(m.trail, step{m.place, m.cursor})
	return m.goTo(next, 0)
}
