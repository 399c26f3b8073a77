package stats

import (
	"slices"
	"testing"
	"time"

	"shellmem/internal/project"
	"shellmem/internal/save"
	"shellmem/internal/testhome"
)

func TestWorkIsCountedInItsWeekAndProject(t *testing.T) {
	user := testhome.New(t)
	api, web, now := user.Repo("api"), user.Repo("web"), time.Now()
	earlier := monday(now).AddDate(0, 0, -14)
	user.Ended(testhome.Commands("sunday", api, earlier.Add(-time.Hour), "make too-early"))
	user.Ended(testhome.Commands("monday", api, earlier.Add(12*time.Hour), "make test => 2 FAIL", "# todo: mend the test", "# done: mend the test"))
	user.Ended(testhome.Commands("glance", web, earlier.Add(13*time.Hour), "ls"))
	testhome.Must(save.Now(user.Home()))
	user.Open(testhome.Commands("open", web, monday(now), "npm publish", "npm publish"))

	report := testhome.Must(Collect(user.Home(), testhome.Must(project.Open(user.Home())), nil, 3, now))
	want := []Row{
		{Week: earlier.Format(time.DateOnly), Project: "api", TasksCompleted: 1, Sessions: 1, Commands: 3, Failures: 1, Seconds: 120},
		{Week: monday(now).Format(time.DateOnly), Project: "web", Sessions: 1, Commands: 2, Seconds: 60},
	}
	if !slices.Equal(report.Rows, want) {
		t.Errorf("rows = %+v\nwant   %+v", report.Rows, want)
	}
	if weeks := report.Weeks(); len(weeks) != 3 || weeks[1].Sessions != 0 || report.Projects()[0].Project != "api" {
		t.Errorf("weeks = %+v, projects = %+v", weeks, report.Projects())
	}
}
