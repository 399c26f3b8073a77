package tool

import (
	"strings"

	"shellmem/internal/cmdline"
	"shellmem/summarize/lex"
)

// An Effect is what a command does to the world.
type Effect uint8

// Later effects matter more: a line is known by the last of its commands' effects.
const (
	ByVerb  Effect = iota // in a table: judge by the verb's everyday meaning
	Noise                 // moves about or tidies the screen
	Look                  // shows something
	Choose                // picks an account, cluster or setting
	Edit                  // changes the text of a file
	Run                   // does something that we do not know
	Enter                 // opens a shell or prompt elsewhere
	Check                 // builds, tests, lints or plans
	Permit                // changes owners or rights
	Remove                // deletes, stops, kills or unlocks
	Connect               // brings up a tunnel or VPN
	Login                 // gets credentials
	Install               // adds or prepares software
	Start                 // starts or restarts a service
	Change                // changes something else
	Publish               // commits or shares the person's work
	effects
)

// Changes reports whether anything is known to be different afterwards.
func (e Effect) Changes() bool { return e == Choose || e == Edit || e >= Permit }

// Verbs lists, for each effect, the subcommands that have it, with commas
// between them. The longest match wins: "rollout status" beats "rollout".
type Verbs [effects]string

// everydayVerbs mean the same in nearly every program, known to us or not.
var everydayVerbs = Verbs{
	Look: "get list ls show describe status info inspect view cat logs log tail top ps history search find query " +
		"scan head lookup filter version help whoami diff explain print read simulate wait stats events tree outdated why current " +
		"members health ping report count debug doctor dump",
	Check:   "test tests build lint check validate verify vet plan compile typecheck preview synth e2e fmt format",
	Choose:  "use switch select activate",
	Login:   "login signin auth authenticate kinit assume sso",
	Install: "install reinstall init setup bootstrap deps download upgrade ci",
	Start:   "start restart reload up reboot resume serve unpause",
	Connect: "connect tunnel proxy",
	Permit:  "grant authorize allow trust approve accept",
	Remove: "delete remove rm del destroy terminate prune purge clean cleanup kill stop down unlock uninstall drop flush logout revoke " +
		"cancel abort clear evict expire forget",
	Change: "create add apply deploy update set put modify edit patch attach detach enable disable import restore migrate " +
		"seed sync cp mv copy move scale rollback generate gen register deregister associate reset rotate renew " +
		"write upload invoke tag push publish release new configure change reconcile refresh repair mount unseal " +
		"merge rebuild reindex resize force promote failover switchover suspend pause rename replace",
}

// verbalNouns are verbs that also head a group of subcommands: "auth list", "migrate status".
const verbalNouns = "auth sso build plan test deps tunnel proxy trust deploy migrate sync tag release restore import mount patch repair upgrade update"

// everydayEffect judges "describe-instances", "db:migrate" and "restart" alike.
func everydayEffect(operand string) Effect {
	if len(operand) > 64 || strings.ContainsAny(operand, "/. =") {
		return ByVerb
	}
	for _, word := range lex.Alphanumerics(operand) {
		for e, list := range everydayVerbs {
			if cmdline.Among(word, list) {
				return Effect(e)
			}
		}
	}
	if lex.StartsAny(operand, "show", "list", "get") && !strings.HasPrefix(operand, "listen") { // showhold, listsnapshots
		return Look
	}
	return ByVerb
}
