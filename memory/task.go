package memory

import (
	"cmp"
	"errors"
	"fmt"
	"iter"
	"slices"
	"strings"
	"time"

	"shellmem/internal/markdown"
	"shellmem/internal/parallel"
	"shellmem/internal/project"
	"shellmem/internal/session"
	"shellmem/internal/ui"
	"shellmem/memory/page"
	"shellmem/memory/wording"
)

func checkPriority(p Priority) error {
	if p < 0 || p > P3 {
		return fmt.Errorf("a priority of %d %w; it is 1, 2 or 3", p, ErrInvalid)
	}
	return nil
}

// AddTask adds a pending task, at P2 if the priority is zero. One that is
// pending already is refreshed instead.
func (b *Book) AddTask(p project.Project, text string, priority Priority, author session.Author) (Change, error) {
	return b.one(p, func(d *Draft) (Change, error) { return d.AddTask(text, priority, author) })
}

func (b *Book) one(p project.Project, change func(*Draft) (Change, error)) (c Change, err error) {
	err = b.Batch(p, func(d *Draft) (err error) {
		c, err = change(d)
		return err
	})
	return c, err
}

// Entries are the draft's as it stands.
func (d *Draft) Entries() []Entry { return d.doc.Entries(d.file.path) }

// AddTask is [Book.AddTask] within a batch.
func (d *Draft) AddTask(text string, priority Priority, author session.Author) (Change, error) {
	if err := cmp.Or(checkText(text), checkPriority(priority)); err != nil {
		return Change{}, err
	}
	return d.addTask(text, priority, origin{author: author, at: d.now}), nil
}

func (d *Draft) addTask(text string, priority Priority, from origin) Change {
	said := wording.Gist(ui.Line(text, 0))
	if b := d.doc.PendingTask(said); b != nil {
		return d.change(d.reviseTask(b, Revision{Priority: priority}, from.at), Refreshed, "")
	}
	// Two machines that add the same task, or the same ticket, give it the same id.
	id := page.Hash("task", d.project.Name, cmp.Or(strings.Join(Entry{Text: text}.Tickets(), " "), said))
	for d.doc.ByID[id] != nil {
		id = page.Hash(id)
	}
	it := page.Item{Box: "[ ]", Body: markdown.Text(text), Credit: page.CreditFor(from.author), Mark: from.mark, Created: page.Day(from.at), Anchor: id}
	priority = cmp.Or(priority, it.Priority(), P2)
	return d.change(d.doc.AppendTask(priority, it.At(priority)), Added, "")
}

// Tasks returns the pending tasks in scope, the most urgent first.
func (b *Book) Tasks(scope []project.Project) ([]Entry, error) {
	outlooks, err := b.taskOutlooks(scope)
	count := 0
	for _, o := range outlooks {
		count += len(o.Tasks)
	}
	tasks := make([]Entry, 0, count)
	for task := range Pending(outlooks) {
		tasks = append(tasks, *task)
	}
	return tasks, err
}

// taskOutlooks may leave out all but the tasks, which is quicker where there is no digest.
func (b *Book) taskOutlooks(scope []project.Project) (outlooks []Outlook, err error) {
	if scope == nil {
		return b.Outlooks(nil)
	}
	files, err := b.Files(scope, KindTask)
	for _, f := range files {
		outlooks = append(outlooks, Outlook{Tasks: f.Of(KindTask)})
	}
	return outlooks, err
}

// Pending returns the tasks of all the outlooks, the most urgent first.
func Pending(outlooks []Outlook) iter.Seq[*Entry] {
	return func(yield func(*Entry) bool) {
		for priority := P1; priority <= P3; priority++ {
			for i := range outlooks {
				for n, tasks := 0, outlooks[i].Tasks; n < len(tasks); n++ {
					if tasks[n].Priority == priority && !yield(&tasks[n]) {
						return
					}
				}
			}
		}
	}
}

// Complete ticks and dates a task. The next save archives it.
func (b *Book) Complete(e Entry) (Change, error) {
	return b.one(e.Owner, func(d *Draft) (Change, error) { return d.Complete(e.ID) })
}

// CompleteMatching is [Book.Find] among the pending tasks, then [Book.Complete].
func (b *Book) CompleteMatching(scope []project.Project, idOrWords string) (Change, error) {
	// The task is mostly the project's own, and its file need then be read only once.
	if len(scope) == 2 && scope[1].ID == Global.ID && exists(b.Path(scope[0])) {
		if change, err := b.completeOwn(scope[0], idOrWords); !errors.Is(err, ErrNotFound) {
			return change, err
		}
	}
	task, err := b.Find(scope, idOrWords, KindTask)
	if err != nil {
		return Change{}, err
	}
	return b.Complete(task)
}

// completeOwn writes nothing unless just one task fits best, counting the global ones, and it is p's.
func (b *Book) completeOwn(p project.Project, idOrWords string) (Change, error) {
	other := b.visit().fork()
	readGlobal := parallel.Ahead(func() (*File, error) { return other.read(Global, KindTask) })
	return b.one(p, func(d *Draft) (Change, error) {
		global, err := readGlobal()
		if err != nil {
			return Change{}, err
		}
		tasks := global.Of(KindTask)
		for _, own := range d.doc.Of(KindTask) {
			tasks = append(tasks, *own.Entry)
		}
		if found := match(tasks, idOrWords); len(found) == 1 && found[0].Owner.ID != Global.ID {
			return d.Complete(found[0].ID)
		}
		return Change{}, ErrNotFound
	})
}

// Complete is [Book.Complete] within a batch.
func (d *Draft) Complete(id string) (Change, error) {
	b, err := d.entry(id)
	if err != nil {
		return Change{}, err
	}
	if b.Entry.Kind == KindTask {
		b = d.complete(b, d.now)
	} else if b.Entry.Kind != KindDone {
		return Change{}, fmt.Errorf("%w: %s is not a task", ErrNotFound, id)
	}
	return d.change(b, Completed, ""), nil
}

func (d *Draft) complete(b *page.Block, at time.Time) *page.Block {
	it, under := page.ParseItem(b.Lines[0], b.Section), slices.Clone(b.Lines[1:])
	it.Box, it.Ended, it.Mark = "[x]", page.Day(at), it.Mark.With(page.FieldDate, "")
	for i, line := range under {
		if bullet := page.BulletOf(line); bullet != "" && strings.HasPrefix(line[len(bullet):], "[ ]") {
			under[i] = bullet + "[x]" + line[len(bullet)+len("[ ]"):]
		}
	}
	d.doc.Remove(b)
	return d.doc.AddItem(KindDone, 0, it, under...)
}

func (d *Draft) reviseTask(b *page.Block, r Revision, at time.Time) *page.Block {
	it := page.ParseItem(b.Lines[0], b.Section)
	was := it
	if r.Text != "" {
		it.Body, it.Anchor = markdown.Text(r.Text), cmp.Or(it.Anchor, b.Entry.ID)
		it.Credit = cmp.Or(page.CreditFor(r.Author), it.Credit)
		it = it.At(cmp.Or(b.Entry.Priority, P2))
	}
	if it.Created != "" && it.Created < page.Day(at) {
		it.Mark = it.Mark.With(page.FieldDate, page.Day(at))
	}
	if r.Priority == 0 || r.Priority == b.Entry.Priority || b.Entry.Kind == KindDone {
		if it != was {
			d.doc.RewriteFirst(b, it.String())
		}
		return b
	}
	under := b.Lines[1:]
	d.doc.Remove(b)
	return d.doc.AddItem(KindTask, r.Priority, it.At(r.Priority), under...)
}
