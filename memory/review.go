package memory

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/charmbracelet/x/ansi"
	"mvdan.cc/sh/v3/syntax"

	"shellmem/internal/project"
	"shellmem/internal/ui"
)

const (
	expiringDays = 7
	dormantDays  = 14
)

// ReviewItem is one thing to look at, and the command that acts on it.
type ReviewItem struct {
	Topic    string   `json:"topic"`
	Project  string   `json:"project"`
	Text     string   `json:"text"`
	ID       string   `json:"id,omitempty"`
	Priority Priority `json:"priority,omitempty"`
	Note     string   `json:"note,omitempty"` // why it is listed: "idle 9 days"
	Command  string   `json:"command"`
}

// Review is the weekly review, in the order to read it.
type Review []ReviewItem

// Review lists the tasks by priority, those that are idle, the notes about to
// expire, the dormant projects and the failures that were never resolved.
func (b *Book) Review(scope []project.Project) (Review, error) {
	// Notes, decisions and what was ruled out may state a lifetime in their text.
	files, err := b.Files(scope, KindNote, KindDecision, KindRuledOut, kindTimed, KindTask, KindSession)
	if err != nil {
		return nil, err
	}
	v := b.visit()
	var tasks, idle, expiring, dormant, failing Review
	for _, e := range pending(files) {
		it := ReviewItem{Topic: "Pending tasks", Project: e.Project, Text: e.Text, ID: e.ID, Priority: e.Priority, Command: "shellmem task done " + e.ID + scopeFlag(e.owner)}
		tasks = append(tasks, it)
		if days := e.IdleDays(v.now); days > 0 {
			it.Topic, it.Note = "Idle over 7 days", "idle "+ui.Count(days, "day")
			if e.Priority != P1 {
				it.Command = fmt.Sprintf("shellmem task edit %s -p %d%s", e.ID, e.Priority-1, scopeFlag(e.owner))
			}
			idle = append(idle, it)
		}
	}
	for _, f := range files {
		for _, e := range f.Entries {
			if !e.Expires.IsZero() && daysBetween(v.now, e.Expires) <= expiringDays {
				note := "until " + day(e.Expires)
				if e.Expired(v.now) {
					note = "expired, leaves at the next save"
				}
				expiring = append(expiring, ReviewItem{
					Topic: "Notes about to expire", Project: e.Project, Text: e.String(), ID: e.ID, Note: note,
					Command: "shellmem remember --ttl perm" + scopeFlag(e.owner) + " " + quoted(e.String()),
				})
			}
		}
		if f.Archived || len(f.Sessions) == 0 {
			continue
		}
		if days := daysBetween(f.Sessions[0].Ended, v.now); days > dormantDays && f.Project.ID != project.CatchAll {
			dormant = append(dormant, ReviewItem{
				Topic: "Dormant projects", Project: f.Project.Name, Text: cmp.Or(f.Sessions[0].Title, f.Project.Name), Note: "last session " + ui.Count(days, "day") + " ago",
				Command: "shellmem project archive " + quoted(f.Project.Name),
			})
		}
		failing = append(failing, v.unresolved(f)...)
	}
	return slices.Concat(tasks, idle, expiring, dormant, failing), nil
}

// unresolved lists the commands that failed, and that no later session ran with success.
func (v *visit) unresolved(f *File) Review {
	var items Review
	settled := verdicts{}
	for _, s := range f.history {
		for _, fact := range settled.standing(s.Facts) {
			it := ReviewItem{
				Topic: "Failures never resolved", Project: f.Project.Name, Text: fact.Command + wrap(": ", fact.Detail, ""), ID: string(fact.Record),
				Note: ui.When(s.Ended, v.now), Command: "shellmem why " + quoted(fact.Record.Short()),
			}
			if s.Host != v.home.Host {
				it.Note, it.Command = it.Note+" on "+s.Host, "shellmem about "+quoted(fact.Command) // the recording is not here
			}
			items = append(items, it)
		}
	}
	return items
}

func scopeFlag(p project.Project) string {
	if p.ID == Global.ID {
		return " --global"
	}
	return " --project " + quoted(p.Name)
}

func quoted(text string) string {
	word, _ := syntax.Quote(ui.Line(text, 0), syntax.LangBash) // it refuses only a NUL, which is gone
	if strings.HasPrefix(text, "-") {
		return "-- " + word
	}
	return word
}

// Render lays the review out for reading, within width columns if that is not zero.
func (r Review) Render(style ui.Styles, width int) string {
	var out strings.Builder
	for i, it := range r {
		if i == 0 || it.Topic != r[i-1].Topic {
			fmt.Fprintf(&out, "\n%s\n", style.Label(it.Topic))
		}
		text, about := ui.Line(it.Priority.Emoji()+" "+it.Text, max(0, width-2)), ui.Line(it.Project+wrap(" · ", it.Note, ""), 0)
		between := " · "
		if width > 0 && ansi.StringWidth("  "+text+between+about) > width {
			between = "\n    " // the text matters more than one line an item
		}
		fmt.Fprintf(&out, "  %s%s%s\n      %s\n", text, between, style.Faint(about), style.Faint(it.Command))
	}
	return strings.TrimPrefix(out.String(), "\n")
}
