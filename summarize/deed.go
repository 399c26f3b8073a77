package summarize

import (
	"path"
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/internal/session"
)

// A deed is a call that changed something, and may have been a remedy.
type deed struct {
	step *step
	*call
}

// variable is the name, in lower case, that the deed sets or unsets.
func (d deed) variable() string {
	switch {
	case d.effect != choose || d.tool.reach != "":
		return ""
	case len(d.Assigns) > 0:
		return strings.ToLower(d.Assigns[0].Name)
	case d.Name == "unset":
		return strings.ToLower(d.operand(0))
	}
	return ""
}

// configures reports whether the deed sets a variable named after the tool, as GOFLAGS is.
func (d deed) configures(c *call) bool {
	name := d.variable()
	return c.Name != "" && strings.HasPrefix(name, session.Prefix(c.family, 4)) || c.tool.tag != "" && strings.HasPrefix(name, c.tool.tag) ||
		c.family == "terraform" && strings.HasPrefix(name, "tf_")
}

// installsLibrary reports whether the deed installs what builds need, whose
// package is seldom named in the error.
func (d deed) installsLibrary() bool {
	return d.effect == install && d.tool.tag == "packages" && slices.ContainsFunc(d.operands, func(name string) bool {
		return strings.HasPrefix(name, "lib") || containsAny(name, "-dev", "build-", "gcc", "pkg-config", "cmake")
	})
}

// fileShufflers act on nothing but the files that they name.
const fileShufflers = "cp mv ln mkdir touch rm rmdir tar zip gzip chmod chown chgrp"

// clearsCache reports whether the deed throws away what a tool would make again.
func (d deed) clearsCache() bool {
	return d.effect == remove && d.Name == "rm" && slices.ContainsFunc(d.operands, func(file string) bool {
		return containsAny(file, "node_modules", ".terraform", "venv", "cache", "vendor", "-lock.", ".lock")
	})
}

// feeds reports whether the deed puts a file in a folder of the system that
// the next is named after, as is done before update-ca-certificates.
func (d deed) feeds(next deed) bool {
	if !cmdline.Among(d.Name, "cp mv ln install tee") || len(d.operands) == 0 {
		return false
	}
	target := d.operands[len(d.operands)-1]
	return d.outside(target) && slices.ContainsFunc(tellingWords(next.Name), func(word string) bool { return slices.Contains(tellingWords(target), word) })
}

// shares reports whether the deed names something that the error names.
func (d deed) shares(k clues) bool {
	// An id or a path is telling wherever in the output it stands.
	if slices.ContainsFunc(d.operands, func(word string) bool {
		return (isGenerated(word) || isNumber(word) && len(word) > 3 || strings.Count(word, "/") > 1 && !strings.HasPrefix(word, ".")) && strings.Contains(k.output, strings.ToLower(word))
	}) {
		return true
	}
	words := tellingWords(strings.Join(append(d.Argv(), d.files...), " "))
	for _, a := range d.Assigns {
		words = append(words, tellingWords(a.Name)...)
	}
	if d.effect == install {
		words = append(words, d.operands...) // "jq" is short, but it is the whole point
	}
	verb := alphanumerics(d.verb)
	for _, word := range words {
		if slices.Contains(verb, word) && d.family != "make" {
			continue
		}
		for _, name := range k.names {
			// Packages wrap the name that they provide: pyyaml, libssl-dev, postgresql.
			if word == name || (d.effect == install || d.effect == start) && min(len(name), len(word)) > 3 && (strings.Contains(word, name) || strings.Contains(name, word)) {
				return true
			}
		}
	}
	return false
}

// mayServe reports whether a login or a setting could bear on the failed tool:
// a new Azure token does nothing for ssh, nor $EDITOR for anything.
func (d deed) mayServe(f *step) bool {
	if d.effect != login && d.effect != choose || d.family == f.main.family {
		return true
	}
	about := strings.ToLower(f.complaint.line + " " + f.main.Name + " " + f.main.tool.tag + " " + f.main.tool.reach)
	switch name := d.variable(); {
	case name != "":
		return containsAny(name, "path", "proxy", "token", "cert", "ssl", "key", "pass", "url", "host", "home") && f.complaint.symptom != exhausted ||
			strings.HasPrefix(name, "aws") && containsAny(about, "profile", "cluster") ||
			d.configures(f.main)
	case strings.HasPrefix(d.Name, "ssh"):
		return containsAny(about, "ssh", "publickey")
	case d.effect == login && d.tool.reach != "":
		// Clusters and registries take their credentials from a cloud.
		return containsAny(about, d.tool.reach, "cluster", "docker", d.tool.tag, "sso")
	case d.tool.reach != "":
		return strings.Contains(about, d.tool.reach)
	}
	return d.family != "git"
}

// editsOwnCode tells a project's source from the settings of the machine.
func (d deed) editsOwnCode() bool {
	return d.effect == edit && d.inner == nil && !slices.ContainsFunc(d.files, func(file string) bool {
		name := path.Base(file)
		return d.outside(file) || startsAny(name, ".env", ".npmrc", ".tool-versions")
	})
}

func (d deed) editsProse() bool {
	return len(d.files) > 0 && !slices.ContainsFunc(d.files, func(file string) bool { return path.Ext(file) != ".md" })
}

func (d deed) outsideProject() bool {
	return slices.ContainsFunc(append(d.Argv(), d.files...), d.outside)
}

// outside reports whether a file lies beyond the project that the deed was done in.
func (d deed) outside(file string) bool {
	if startsAny(file, "~/.", "$HOME/.") {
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
	return !inside || strings.HasPrefix(file, "/etc/") || startsAny(rest, ".ssh/", ".aws/", ".kube/", ".config/", ".docker/")
}
