package browser

import (
	"strings"
	"sync/atomic"

	tea "charm.land/bubbletea/v2"

	"shellmem/internal/ui"
)

// firstRows is how many rows are read at first; reaching the last reads more.
const firstRows = 200

type mode int

const (
	listing    mode = iota
	reading         // the preview fills the screen
	confirming      // asking whether to forget
	forgetting
)

// step is a place to come back to.
type step struct {
	place  place
	cursor int
}

type model struct {
	source *source
	styles ui.Styles
	choose bool
	chosen string

	width, height int
	mode          mode
	notice        string

	place   place
	trail   []step
	rows    []row
	cursor  int
	top     int  // the first row on the screen
	loading bool // rows belong to an earlier place
	// early holds the keys that act on a row and came while it was being found.
	early []tea.KeyPressMsg

	page   page
	lines  []string // of page, wrapped to the screen
	scroll int

	// The latest requests. Older ones are not started, or their answers not shown.
	rowsAsked, pageAsked atomic.Int64
}

type rowsRead struct {
	asked  int64
	rows   []row
	notice string
	err    error
}

type pageRead struct {
	asked int64
	page  page
	err   error
}

type noticed struct {
	text   string
	err    error
	forgot bool
}

func (m *model) Init() tea.Cmd { return m.readRows() }

func (m *model) Update(msg tea.Msg) (tea.Model, tea.Cmd) {
	var cmd tea.Cmd
	switch msg := msg.(type) {
	case tea.WindowSizeMsg:
		m.width, m.height = msg.Width, msg.Height
		m.show(m.page)
	case tea.KeyPressMsg:
		cmd = m.key(msg)
	case tea.PasteMsg:
		if m.mode == listing {
			cmd = m.retype(m.place.query + ui.Line(msg.Content, 0))
		}
	case rowsRead:
		if msg.asked == m.rowsAsked.Load() {
			cmd = m.list(msg)
		}
	case pageRead:
		if msg.asked == m.pageAsked.Load() {
			m.report("", msg.err)
			m.show(msg.page)
		}
	case noticed:
		if m.report(msg.text, msg.err); msg.forgot {
			m.mode, cmd = listing, m.readRows()
		}
	}
	m.top = max(0, min(m.top, m.cursor, len(m.rows)-m.listHeight()), m.cursor-m.listHeight()+1)
	m.scroll = max(0, min(m.scroll, len(m.lines)-m.previewHeight()))
	return m, cmd
}

func (m *model) report(notice string, err error) {
	if err != nil {
		m.notice = err.Error()
	} else if notice != "" {
		m.notice = notice
	}
}

func (m *model) list(read rowsRead) tea.Cmd {
	m.report(read.notice, read.err)
	m.rows, m.loading = read.rows, false
	cmds := []tea.Cmd{m.moveTo(m.cursor)}
	early := m.early
	m.early = nil
	for _, key := range early {
		cmds = append(cmds, m.key(key))
	}
	return tea.Batch(cmds...)
}

// latest runs read in the background, unless a later request has come by its turn.
func (m *model) latest(counter *atomic.Int64, read func(asked int64) tea.Msg) tea.Cmd {
	asked := counter.Add(1)
	return func() tea.Msg {
		m.source.mu.Lock()
		defer m.source.mu.Unlock()
		if counter.Load() != asked {
			return nil
		}
		return read(asked)
	}
}

func (m *model) readRows() tea.Cmd {
	at := m.place
	m.loading = true
	return m.latest(&m.rowsAsked, func(asked int64) tea.Msg {
		rows, notice, err := m.source.rows(at)
		return rowsRead{asked, rows, notice, err}
	})
}

func (m *model) moveTo(cursor int) tea.Cmd {
	m.cursor = max(0, min(cursor, len(m.rows)-1))
	if len(m.rows) == 0 {
		m.pageAsked.Add(1)
		m.show(page{})
		return nil
	}
	r := m.rows[m.cursor]
	read := m.latest(&m.pageAsked, func(asked int64) tea.Msg {
		p, err := m.source.page(r)
		return pageRead{asked, p, err}
	})
	if m.cursor == m.place.limit-1 {
		m.place.limit *= 2
		return tea.Batch(read, m.readRows())
	}
	return read
}

func (m *model) goTo(at place, cursor int) tea.Cmd {
	m.place, m.cursor = at, cursor
	return m.readRows()
}

func (m *model) retype(query string) tea.Cmd {
	at := m.place
	at.query, at.limit = strings.TrimLeft(query, " "), firstRows
	return m.goTo(at, 0)
}
