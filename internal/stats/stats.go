// Package stats counts sessions, time, failures and completed tasks by week and project.
package stats

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/project"
	"shellmem/internal/records"
	"shellmem/internal/session"
	"shellmem/memory"
)

// Row is one project's week, or a total of such rows.
type Row struct {
	Week           string `json:"week"` // its Monday
	Project        string `json:"project"`
	TasksCompleted int    `json:"tasks_completed"`
	Sessions       int    `json:"sessions"`
	Commands       int    `json:"commands"`
	Failures       int    `json:"failures"`
	Seconds        int    `json:"seconds"` // at work; long pauses do not count
}

// Report covers a run of weeks that ends with this one.
type Report struct {
	Rows []Row // by week, then project; none is empty
	// Partial says that the archive is unreachable, and its tasks are not counted.
	Partial bool
	weeks   []string
}

// Collect counts one project, or all if only is nil. A session counts in the
// week in which it ended, once for each project that it worked in.
func Collect(h *home.Home, projects *project.Registry, only *project.Project, weeks int, now time.Time) (*Report, error) {
	report := &Report{}
	since := monday(now).AddDate(0, 0, -7*(weeks-1))
	for i := range weeks {
		report.weeks = append(report.weeks, since.AddDate(0, 0, 7*i).Format(time.DateOnly))
	}
	sessions, err := records.Open(h, projects, only).Sessions(records.SessionQuery{Since: since, Where: func(s *session.Summary) bool { return !s.Trivial() }})
	if err != nil {
		return nil, err
	}
	done, err := memory.Open(h, projects).Completed(since)
	if report.Partial = errors.Is(err, memory.ErrUnreachable); err != nil && !report.Partial {
		return nil, err
	}
	var rows []Row
	for _, s := range sessions {
		rows = append(rows, Row{
			Week: monday(s.Ended.In(now.Location())).Format(time.DateOnly), Project: s.Name,
			Sessions: 1, Commands: s.Commands, Failures: s.Failures, Seconds: int(s.ActiveMS / 1000),
		})
	}
	for _, task := range done {
		if week := monday(task.Date).Format(time.DateOnly); week >= report.weeks[0] && (only == nil || task.Project == only.Name) {
			rows = append(rows, Row{Week: week, Project: task.Project, TasksCompleted: 1})
		}
	}
	report.Rows = total(rows, func(*Row) {})
	return report, nil
}

// Weeks totals each week from the first with any work, the quiet ones too.
func (r *Report) Weeks() []Row {
	rows := slices.Clone(r.Rows)
	for _, week := range r.weeks {
		if len(r.Rows) > 0 && week > r.Rows[0].Week {
			rows = append(rows, Row{Week: week})
		}
	}
	return total(rows, func(row *Row) { row.Project = "" })
}

// Projects totals each project, the busiest first.
func (r *Report) Projects() []Row {
	rows := total(slices.Clone(r.Rows), func(row *Row) { row.Week = "" })
	slices.SortStableFunc(rows, func(a, b Row) int { return cmp.Compare(b.Seconds, a.Seconds) })
	return rows
}

// total adds up the rows that have one week and project once blur has been applied.
func total(rows []Row, blur func(*Row)) []Row {
	for i := range rows {
		blur(&rows[i])
	}
	order := func(a, b Row) int { return cmp.Or(cmp.Compare(a.Week, b.Week), cmp.Compare(a.Project, b.Project)) }
	slices.SortFunc(rows, order)
	var sums []Row
	for _, row := range rows {
		if len(sums) == 0 || order(sums[len(sums)-1], row) != 0 {
			sums = append(sums, Row{Week: row.Week, Project: row.Project})
		}
		sum := &sums[len(sums)-1]
		sum.TasksCompleted += row.TasksCompleted
		sum.Sessions += row.Sessions
		sum.Commands += row.Commands
		sum.Failures += row.Failures
		sum.Seconds += row.Seconds
	}
	return sums
}

func monday(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day()-(int(t.Weekday())+6)%7, 0, 0, 0, 0, t.Location())
}
