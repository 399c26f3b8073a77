package remedy

import (
	"slices"
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/summarize/fault"
	"shellmem/summarize/lex"
	"shellmem/summarize/step"
	"shellmem/summarize/tool"
)

// cures lists the effects that are known to cure each symptom.
var cures = [...][]tool.Effect{
	fault.Missing:     {tool.Install, tool.Choose},
	fault.Stale:       {tool.Install, tool.Choose},
	fault.Busy:        {tool.Remove},
	fault.Unreachable: {tool.Start, tool.Connect, tool.Login, tool.Choose, tool.Permit},
	fault.Denied:      {tool.Permit, tool.Login, tool.Choose},
	fault.LoggedOut:   {tool.Login, tool.Choose},
	fault.Untrusted:   {tool.Permit, tool.Login, tool.Choose, tool.Install},
	fault.Exhausted:   {tool.Remove, tool.Choose},
}

// suits reports whether the deed is of a kind that cures the failure's symptom.
func (d deed) suits(f *step.Step) bool {
	effect, symptom := d.Acting().Effect, f.Complaint.Symptom
	switch {
	case effect == tool.Start && (symptom == fault.Unreachable || symptom == fault.Transient && f.Main.Tool.Tag == "http"):
		// A service of this machine does nothing for one that is elsewhere, unless it is the way there.
		return !f.AimsAfar() || d.Inner != nil || !cmdline.Among(d.Tool.Tag, "docker systemd packages") ||
			lex.ContainsAny(strings.ToLower(d.Text), "vpn", "network", "resolv", "dns", "proxy", "tunnel", "wg", "tailscale", "ipsec")
	case symptom == fault.Transient && f.Main.Tool.Tag == "http":
		return d.altersMachine() && !d.HandlesManyThings() && !f.AimsAfar()
	case effect == tool.Login && strings.Contains(f.Complaint.Line, "rate limit"):
		return d.Family == f.Main.Family // strangers get less
	case effect == tool.Install && symptom == fault.Missing && len(d.Targets) > 0:
		if strings.Contains(f.Complaint.Line, "No module named") && d.Tool.Tag != "python" {
			return strings.Contains(d.Text, "python")
		}
		return fault.MissingProgram(f.Complaint.Line) != "" || d.Tool.Tag == f.Main.Tool.Tag && d.Tool.Tag != "python" ||
			lex.ContainsAny(strings.ToLower(f.Complaint.Line), "module", "import", "package", "librar", "header", ".h:", ".so", "plugin", "executable", "link", "install")
	case effect == tool.Install && d.AsRoot() && strings.Contains(d.Verb, "install") && fault.MissingProgram(f.Complaint.Line) != "":
		return true
	case effect == tool.Install && (symptom == fault.Stale || len(d.Targets) == 0) && symptom != fault.Untrusted:
		return (symptom == fault.Stale || symptom == fault.Missing) && (d.isPartOf(f.Main) || d.serves(f.Main) || d.Tool.Tag == "" && d.Verb == "" || slices.ContainsFunc(d.Targets, lex.IsID)) // a version
	case effect == tool.Permit && (symptom == fault.Unreachable || symptom == fault.LoggedOut):
		return d.Tool.Reach != ""
	case effect == tool.Remove && (symptom == fault.Busy || symptom == fault.Transient && lex.ContainsAny(f.Complaint.Line, "lock", "in use")):
		// A container may hold a port, but one system's objects hold nothing of another's.
		if d.Family == f.Main.Family {
			return d.sameTool(f.Main)
		}
		return d.Tool.Tag == "" && d.Known() && (d.Name != "rm" || lex.ContainsAny(d.Text, "lock", "lck", "pid", "sock")) ||
			d.Tool.Tag != "" && (d.Tool.Tag == f.Main.Tool.Tag || d.Tool.Reach == f.Main.Tool.Reach) ||
			cmdline.Among(d.Tool.Tag, "docker systemd") && !f.Main.HandlesManyThings() && lex.ContainsAny(f.Complaint.Line, "port", "ddress")
	case effect == tool.Choose && strings.Contains(d.Verb, "config") && d.Named == tool.Place{} && !symptom.External():
		return false // a tool has many settings, so only its name can speak for one
	case effect == tool.Choose && symptom == fault.Stale && d.Family != f.Main.Family && d.Named != tool.Place{}:
		return false // going elsewhere brings nothing up to date
	case effect == tool.Change && symptom == fault.Missing:
		return lex.ContainsAny(strings.ToLower(d.Text), "migrat", "schema", "seed")
	}
	return int(symptom) < len(cures) && slices.Contains(cures[symptom], effect) && d.mayServe(f)
}

// oftenHelps reports whether the deed is of a kind that cures errors of many symptoms.
func (d deed) oftenHelps(f *step.Step) bool {
	c, symptom := d.Acting(), f.Complaint.Symptom
	return c.Effect == tool.Edit || d.Variable() != "" && d.mayServe(f) || d.installsLibrary() || d.clearsCache() && symptom != fault.Exhausted ||
		c.Effect == tool.Install && len(c.Targets) == 0 && c.Tool.Tag != "packages" && symptom <= fault.Stale && d.isPartOf(f.Main) || // fetches what the project declares
		symptom == fault.Unreachable && (c.Effect == tool.Change && d.Tool.Reach != "" && d.Known() || d.Background)
}

// mayServe reports whether a login or a setting could bear on the failed tool:
// a new Azure token does nothing for ssh, nor $EDITOR for anything.
func (d deed) mayServe(f *step.Step) bool {
	if d.Effect != tool.Login && d.Effect != tool.Choose || d.Family == f.Main.Family {
		return true
	}
	about := strings.ToLower(f.Complaint.Line + " " + f.Main.Name + " " + f.Main.Tool.Tag + " " + f.Main.Tool.Reach)
	switch name := d.Variable(); {
	case name != "":
		if owner, _, _ := strings.Cut(name, "_"); len(owner) > 2 && slices.Contains(lex.Tokens(about), owner) && tool.Named(owner) != nil {
			return true // it is of a program that the failed one runs
		}
		return lex.ContainsAny(name, "path", "proxy", "token", "cert", "ssl", "key", "pass", "url", "host", "home", "dir", "opt") && f.Complaint.Symptom != fault.Exhausted ||
			strings.HasPrefix(name, "aws") && lex.ContainsAny(about, "profile", "cluster") ||
			d.configures(f.Main)
	case d.Tool.Tag == "github":
		return strings.Contains(about, "git") || strings.Contains(about, "ghcr")
	case strings.HasPrefix(d.Name, "ssh"):
		return lex.ContainsAny(about, "ssh", "publickey")
	case d.Effect == tool.Login && f.Main.Tool.Tag == "python", d.Effect == tool.Login && f.Main.Family == "node":
		return true // a program may use any account
	case d.Effect == tool.Login && slices.Contains(d.Argv(), f.Main.Name):
		return true // aws codeartifact login --tool npm
	case d.Effect == tool.Login && d.Tool.Reach != "":
		// Clusters and registries take their credentials from a cloud.
		return lex.ContainsAny(about, d.Tool.Reach, d.Tool.Tag, "sso") || d.Family != "docker" && lex.ContainsAny(about, "cluster", "docker")
	case d.Tool.Reach != "":
		return strings.Contains(about, d.Tool.Reach) && (f.Main.Known() || f.Complaint.Symptom.External() || f.Complaint.Symptom == fault.Missing)
	}
	return d.Family != "git"
}
