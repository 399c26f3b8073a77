package remedy

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
	"shellmem/summarize/fault"
	"shellmem/summarize/lex"
	"shellmem/summarize/step"
	"shellmem/summarize/tool"
)

// A deed is a call that changed something, and may have been a remedy.
type deed struct {
	step *step.Step
	*tool.Call
	looks      []*step.Step // the last few things looked at before it
	vocabulary *vocabulary
}

// configures reports whether the deed sets a variable named after the tool, as GOFLAGS is.
func (d deed) configures(c *tool.Call) bool {
	name := d.Variable()
	return c.Name != "" && strings.HasPrefix(name, session.Prefix(c.Family, 4)) || c.Tool.Tag != "" && strings.HasPrefix(name, c.Tool.Tag) ||
		c.Family == "terraform" && strings.HasPrefix(name, "tf_")
}

// installsLibrary reports whether the deed installs what builds need, whose
// package is seldom named in the error.
func (d deed) installsLibrary() bool {
	return d.Effect == tool.Install && d.Tool.Tag == "packages" && slices.ContainsFunc(d.Targets, func(name string) bool {
		return strings.HasPrefix(name, "lib") || lex.ContainsAny(name, "-dev", "build-", "gcc", "pkg-config", "cmake")
	})
}

// fileShufflers act on nothing but the files that they name.
const fileShufflers = "cp mv ln mkdir touch rm rmdir tar zip gzip chmod chown chgrp"

// clearsCache reports whether the deed throws away what a tool would make again.
func (d deed) clearsCache() bool {
	return d.Effect == tool.Remove && d.Name == "rm" && slices.ContainsFunc(d.Targets, func(file string) bool {
		return lex.ContainsAny(file, "node_modules", ".terraform", "venv", "cache", "vendor", "-lock.", ".lock")
	})
}

// isPartOf reports whether the deed was done with the toolchain of c, or to its
// files. A script or a makefile may run any toolchain.
func (d deed) isPartOf(c *tool.Call) bool {
	own := cmp.Or(c.Tool.Tag, c.Family)
	return d.Family == c.Family || d.Tool.Tag == own || d.Family == "git" && d.Effect == tool.Install || c.Family == "make" || !c.Known() && strings.Contains(c.Program.Text, "/") ||
		slices.ContainsFunc(d.Targets, func(file string) bool {
			return d.Name == "rm" && (strings.Contains(file, own) || own == "python" && strings.Contains(file, "venv") || lex.ContainsAny(file, "cache", "vendor", "lock"))
		})
}

// serves reports whether the deed acts on the service or package behind c, or is
// a program of the same suite: postgresql for psql, salt-key for salt.
func (d deed) serves(c *tool.Call) bool {
	mine := d.Acting()
	words := lex.Alphanumerics(mine.Name)
	switch mine.Effect {
	case tool.Start, tool.Edit:
		words = append(words, d.words().subjects...)
	case tool.Install:
		words = slices.DeleteFunc(slices.Clone(mine.Targets), func(name string) bool { return strings.Contains(name, "-") && !lex.IsID(name) }) // not its add-ons
	}
	suite, _, _ := strings.Cut(c.Name, "-")
	return mine.Family != c.Family && slices.ContainsFunc(words, func(word string) bool {
		return word == suite || len(word) > 3 && strings.HasPrefix(suite, word) || len(suite) > 3 && strings.HasPrefix(word, suite) || len(c.Tool.Tag) > 3 && strings.HasPrefix(word, c.Tool.Tag)
	})
}

// feeds reports whether the deed provides what a later one takes up: a setting for a
// restart, a list of packages for an install, a file for update-ca-certificates.
func (d deed) feeds(next deed, weight evidence) bool {
	if c := next.Acting(); c.Effect == tool.Start && lex.ContainsAny(c.Verb, "restart", "reload") && d.altersMachine() && d.Named[tool.Machine] == next.Named[tool.Machine] {
		adjoins := d.step.Index+1 >= next.step.Index
		return d.Acting().Effect == tool.Edit && (adjoins || d.sharesSubject(next)) || d.Acting().Effect == tool.Install && adjoins && weight.footing > irrelevant
	}
	if strings.Contains(next.Acting().Tool.Mends, "no space") && d.Tool.Reach != "" {
		return slices.ContainsFunc(d.Argv(), func(arg string) bool { return strings.Contains(arg, "size") }) // a larger disk to grow into
	}
	if d.refreshesIndex() {
		return next.Family == d.Family && next.Effect != tool.Remove
	}
	if !cmdline.Among(d.Name, "cp mv ln install tee") || len(d.Targets) == 0 {
		return false
	}
	target := d.Targets[len(d.Targets)-1]
	return d.outside(target) && slices.ContainsFunc(tellingWords(next.Name), func(word string) bool { return slices.Contains(tellingWords(target), word) })
}

// editsOwnCode tells a project's source from the settings of the machine.
func (d deed) editsOwnCode() bool {
	return d.Effect == tool.Edit && d.Inner == nil && !slices.ContainsFunc(d.Files, func(file string) bool {
		name := path.Base(file)
		return d.outside(file) || lex.StartsAny(name, ".env", ".npmrc", ".tool-versions")
	})
}

// editsSource is editsOwnCode without the notes and manuals, which fix nothing.
func (d deed) editsSource() bool {
	return d.editsOwnCode() && (len(d.Files) == 0 || slices.ContainsFunc(d.Files, func(file string) bool { return path.Ext(file) != ".md" }))
}

// mayMend reports whether the deed is an edit to the project that f could have
// read. What acts on a machine or a server reads only the files that it names.
func (d deed) mayMend(f *step.Step) bool {
	if !d.editsSource() || d.step.ProjectID != f.ProjectID {
		return false
	}
	c := f.Main
	if !c.AsRoot() && !c.Tool.Anywhere && c.Family != "git" && !f.Complaint.Symptom.External() && f.Complaint.Symptom != fault.Busy || len(d.Files) == 0 {
		return true
	}
	return slices.ContainsFunc(d.Files, func(file string) bool {
		top, _, _ := strings.Cut(path.Clean(file), "/")
		return strings.Contains(f.Text, top) || strings.Contains(f.Output, path.Base(file)) || slices.Contains(c.Argv(), ".")
	})
}

func (d deed) outsideProject() bool {
	return slices.ContainsFunc(append(d.Argv(), d.Files...), d.outside)
}

// outside reports whether a file lies beyond the project that the deed was done in.
func (d deed) outside(file string) bool {
	if lex.StartsAny(file, "~/.", "$HOME/.") {
		return true
	}
	if !path.IsAbs(file) {
		file = path.Join(d.step.Cwd, file)
	}
	root := d.step.Project
	if root == "" {
		root = d.step.Cwd
	}
	rest, inside := strings.CutPrefix(file, root+"/")
	return !inside || strings.HasPrefix(file, "/etc/") || lex.StartsAny(rest, ".ssh/", ".aws/", ".kube/", ".config/", ".docker/")
}

// completes reports whether the deed finishes what an earlier one began: a
// reload after an edit, or the remaking of what was just removed.
func (d deed) completes(earlier deed, f *step.Step) bool {
	c, first := d.Acting(), earlier.Acting()
	switch {
	case d.Named[tool.Machine] != earlier.Named[tool.Machine] || first.Effect == tool.Start:
		return false
	case first.Effect == tool.Remove && c.Effect != tool.Remove && c.Effect != tool.Publish && c.Effect.Changes() && len(c.Targets) == 0:
		// Removing a named object of a cluster or an engine leaves nothing to remake.
		return !first.HandlesManyThings() && (c.Family == f.Main.Family || c.Tool == first.Tool && c.Known()) || d.sharesSubject(earlier)
	}
	rereads := cmdline.Among(c.Name, "ldconfig newgrp") || c.Has("--reload") || cmdline.Among(c.Name, "source .") && slices.Contains(first.Files, c.Target(0))
	return earlier.altersMachine() && (rereads || strings.Contains(c.Verb, "reload") && (len(c.Targets) == 0 || first.AsRoot()) ||
		lex.ContainsAny(c.Verb, "reload", "restart") && (d.sharesSubject(earlier) || d.serves(f.Main)))
}

func (d deed) sharesSubject(other deed) bool {
	theirs := slices.Concat(other.words().subjects, []string{other.Acting().Name})
	return slices.ContainsFunc(append(d.words().subjects, d.Acting().Name), func(word string) bool {
		return slices.Contains(theirs, word) && !cmdline.Among(word, kindWords) && (word != d.Acting().Name || d.Family != other.Family)
	})
}

// altersMachine reports whether the deed changed a system, as against a project or a shell.
func (d deed) altersMachine() bool {
	c := d.Acting()
	return c.AsRoot() ||
		c.Effect == tool.Edit && !d.editsOwnCode() ||
		cmdline.Among(c.Name, fileShufflers) && len(c.Targets) > 0 && lex.StartsAny(c.Targets[len(c.Targets)-1], "~/.", "/etc/", "/var/", "/run/", "/usr/")
}

// aimsAtOneThing reports whether the deed changes only the package, service or
// object that it names.
func (d deed) aimsAtOneThing(f *step.Step) bool {
	c := d.Acting()
	kind, _, nested := strings.Cut(c.Verb, " ")
	ofOneKind := nested && c.HandlesManyThings() && !cmdline.Among(kind, "system compose repo dependency dep") && !d.sharesSubcommand(f.Main)
	return c.Tool.Tag != "" && c.Effect != tool.Login && c.Effect != tool.Choose && c.Effect != tool.Connect && (ofOneKind || len(c.Targets)+len(d.words().subjects) > 0) ||
		c.EndsJob()
}

// reachesFar reports whether the deed may cure an error that has none of its
// words. A restart, an install or a removal touches only what it names, and
// another special tool only its own affairs.
func (d deed) reachesFar(f *step.Step, k clues) bool {
	switch c := d.Acting(); {
	case d.sameTool(f.Main) && !c.Known() && c.Effect != tool.Start && c.Effect != tool.Choose && c.Effect != tool.Login:
		// Another name makes it about something else. With no verb known, a plain word may be the verb.
		return !slices.ContainsFunc(lex.Without(d.words().subjects, k.typed), func(word string) bool {
			return c.Verb != "" || strings.ContainsAny(word, "0123456789") && !lex.IsNumber(word)
		})
	case d.sameTool(f.Main):
		return !c.HandlesManyThings() || c.Effect == tool.Start && f.Complaint.Symptom == fault.Transient || !d.aimsAtOneThing(f)
	case c.Effect == tool.Start:
		return !lex.ContainsAny(c.Verb, "restart", "reload") && (c.Family != "docker" || !f.Main.Known() || f.Main.Effect == tool.Check) // something was down
	case c.Effect == tool.Choose:
		return d.mayServe(f)
	case c.Tool.Mends != "", !c.Known() && !strings.Contains(c.Program.Text, "/") && (c.Verb != "" || !c.AsRoot() && d.Inner == nil):
		return false
	case c.Effect == tool.Install, c.Effect == tool.Login, c.Effect == tool.Check:
		return d.isPartOf(f.Main) && !d.aimsAtOneThing(f) || c.Effect == tool.Check
	case cmdline.Among(c.Name, fileShufflers+" unzip"):
		return c.Effect == tool.Change && d.altersMachine() || lex.StartsAny(c.Target(0), "~/.", "/etc/", "/var/", "/run/")
	}
	return !d.aimsAtOneThing(f) && !d.HandlesManyThings()
}

// mindsItsOwn reports whether the deed was done with another tool that we do not
// know, and neither gives access nor starts anything.
func (d deed) mindsItsOwn(f *step.Step) bool {
	return !d.Known() && d.Family != f.Main.Family && !strings.Contains(d.Program.Text, "/") && !d.AsRoot() && !d.Background &&
		d.Effect != tool.Login && d.Effect != tool.Connect && d.Effect != tool.Start && d.Effect != tool.Install
}

// keepsCopy reports whether the deed saves something, as people do before they dare a fix.
func (d deed) keepsCopy() bool {
	c := d.Acting()
	if c.Name == "cp" && len(c.Targets) > 1 {
		return lex.EndsAny(c.Targets[len(c.Targets)-1], ".bak", ".orig", ".old", ".backup")
	}
	return c.Effect != tool.Remove && slices.ContainsFunc(lex.Alphanumerics(cmp.Or(c.Verb, c.Target(0))), func(word string) bool {
		return cmdline.Among(word, "backup snapshot")
	}) && !slices.Contains(c.Argv(), "restore") && !strings.Contains(c.Verb, "restore")
}

// remakes reports whether the deed brings back the very thing that the one before it took away.
func (d deed) remakes(earlier deed) bool {
	c, first := d.Acting(), earlier.Acting()
	return first.Effect == tool.Remove && c.Effect > tool.Remove && c.Effect != tool.Publish && d.Named == earlier.Named &&
		slices.ContainsFunc(c.Targets, func(name string) bool {
			return slices.Contains(first.Targets, name) && !cmdline.Among(name, fault.InstanceNouns) && name == first.Targets[len(first.Targets)-1]
		})
}

// overrides reports whether the deed makes the choice of an earlier one again.
func (d deed) overrides(earlier deed) bool {
	return d.Text == earlier.Text ||
		d.Effect == tool.Choose && d.Verb != "" && d.Family == earlier.Family && d.Verb == earlier.Verb && len(d.Targets) == 1 && d.Verb != "config"
}

// sharesSubcommand reports whether the two use one part of a large tool, as "docker buildx" is.
func (d deed) sharesSubcommand(c *tool.Call) bool {
	mine, _, nested := strings.Cut(d.Verb, " ")
	return nested && strings.HasPrefix(c.Verb, mine+" ")
}

// continues reports whether the deed opens with the same subcommand as an
// earlier one, and names nothing else: "migrations finish" after "migrations up".
func (d deed) continues(earlier deed) bool {
	mine, theirs := d.Acting().Argv(), earlier.Acting().Argv()
	return len(mine) > 1 && len(theirs) > 1 && mine[0] == theirs[0] && !strings.HasPrefix(mine[0], "-") && lex.HasAll(theirs, mine[2:])
}

// sameTool reports whether the deed was made with the tool that failed. To a
// cloud's client each service is a tool of its own.
func (d deed) sameTool(tried *tool.Call) bool {
	switch {
	case d.Family != tried.Family:
		return false
	case cmdline.Among(d.Tool.Tag, "aws gcp azure") && d.Effect != tool.Login && d.Effect != tool.Choose && d.Effect != tool.Permit:
		return d.sharesSubcommand(tried)
	}
	return true
}

// configuresAnother reports whether the deed sets a variable named after some tool that we know.
func (d deed) configuresAnother() bool {
	owner, _, _ := strings.Cut(d.Variable(), "_")
	t := tool.Named(owner)
	return t != nil && t.Tag != "" && t.Tag != "http" || lex.StartsAny(owner, "kube", "goflags")
}

// lead returns the check, made since f, whose answer named what the deed acts
// on, and the line that did: lsof on a port, before kill. It is nil if there was none.
func (d deed) lead(f *step.Step) (look *step.Step, line string) {
	for _, look := range slices.Backward(d.looks) {
		if look.Index < f.Index {
			break
		}
		answer := session.Prefix(look.Output, 2048)
		for _, arg := range append(d.Acting().Argv(), lex.HostOf(d.Named[tool.Machine])) {
			isPlace := slices.Contains(d.Named[:], arg) && (d.Inner == nil || arg == f.Main.Named[tool.Machine])
			if name := path.Base(arg); len(arg) > 2 && !isPlace && !cmdline.Among(arg, fault.InstanceNouns) && strings.Contains(answer, name) && slices.Contains(lex.Tokens(answer), name) {
				return look, lex.LineWith(answer, name)
			}
		}
	}
	return nil, ""
}

func (d deed) refreshesIndex() bool {
	return (d.Tool.Tag == "packages" && d.Verb == "update" || d.Verb == "repo update") && len(d.Targets) == 0
}
