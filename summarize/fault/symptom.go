package fault

import (
	"strings"
	"sync"

	"shellmem/summarize/lex"
)

// A Symptom is the broad kind of an error. It says which names in the error
// tell it from others, and which kinds of change could have cured it.
type Symptom uint8

// A line with several symptoms has the last of them in this order.
const (
	NoSymptom Symptom = iota
	Vague             // something went wrong
	Misuse            // the command was written wrongly
	Missing           // a program, module, file or object is not there
	Bug               // the person's own code is wrong
	Stale             // local state is behind, or out of step
	Busy              // a lock, port or name is taken
	Transient         // may pass by itself
	Unreachable
	Denied
	LoggedOut
	Untrusted // a certificate or host key
	Exhausted // disk, memory or descriptors
)

// symptomPhrases are matched in any case, from the start of a word.
var symptomPhrases = [...]string{
	NoSymptom: "erro, err!, fatal, panic, fail, critical, emerg, exit",
	Vague: `cannot, can't, could not, couldn't, unable to, failed, failure, not possible, not supported,
		unsupported, refusing, rejected, aborting, must be, is not, not a valid, invalid, illegal, bad config, mismatch, corrupt,
		falhou, falha, não foi possível, falló, no se puede, no se pudo`,
	Misuse: `unknown flag, unknown option, unknown shorthand, unknown command, unknown subcommand,
		unknown switch, unknown operation, unknown argument, unrecognized, unrecognised, is misspelled, invalid option,
		illegal option, invalid choice, invalid operation, not a git command, not a docker command,
		no such command, no such subcommand, no such option, has no command, no command named,
		missing operand, missing argument, requires an argument, arguments are required, required flag,
		flag provided but, unexpected argument, too many arguments,
		bad substitution, no matches found, parse error near, syntax error near, unexpected eof while looking`,
	Missing: `not found, notfound, no such, nosuch, does not exist, doesn't exist, not exist, no module named,
		cannot find, can't find, could not find, couldn't find, could not be found, unable to find,
		unable to locate, can't locate, cannot locate, not installed, missing, no required module,
		is not in std, no rule to make, no matching, did not match, not set, unbound variable, keyerror,
		enoent, no package, doesn't have a resource, unknown database, unknown revision, is not defined in, no matches for,
		does not contain, failed to import, no version is set,
		not a git repository, does not appear to be, cannot open shared, no value for required, is required,
		must be set, must specify, undefined reference, to add it, importerror, unresolved import, undeclared crate, não encontrad,
		inexistente, não existe, no encontrad, no se encontr, no existe`,
	Bug: `syntax error, syntaxerror, indentationerror, nameerror, typeerror, referenceerror, attributeerror,
		zerodivisionerror, indexerror, assert, --- fail, undefined:, undeclared (, declared and not used,
		imported and not used, mismatched types, cannot use, cannot find value, cannot find symbol,
		cannot find function, index out of range, nil pointer, missing return, missing separator,
		unsupported argument, unsupported attribute, unsupported block, missing required argument,
		reference to undeclared, invalid reference, error converting yaml, error parsing, parse error`,
	Stale: `non-fast-forward, fetch first, no upstream, no tracking information, divergent branches,
		would be overwritten, unstaged changes, unrelated histories, not fully merged, out of date,
		out-of-date, inconsistent dependency, initialization required, configuration changed, is stale,
		inconsistent vendoring, updates to go.mod, in sync, conflict (, tell me who you are, identity unknown,
		externally-managed, directory not empty, is a directory, omitting directory, checked out at,
		version mismatch, is lower than, too old, is incompatible, unsupported engine, ebadengine, requires a different, unsupported terraform core, requires go >`,
	Busy: `already in use, in use by, in use:, already allocated, already exists, alreadyexists, file exists, eaddrinuse,
		state lock, get lock, is locked, acquire lock, acquire the, lock held, in progress, resource busy,
		is busy, is in use, still in use, currently used by, has a dependent, depend on it, are locked, already locked, already running, being accessed by`,
	Transient: `timed out, timeout, deadline exceeded, temporary fail, temporary error, temporarily, try again, too many requests, toomanyrequests,
		rate limit, rate exceeded, throttl, service unavailable, bad gateway, internal server error,
		connection reset, econnreset, etimedout, error: 500, error: 502, error: 503, error: 504, empty reply,
		status 502, status 503, status 504, status code 502, status code 503, status code 504,
		waiting to start, is starting up, not ready, not yet available, has been modified, please retry, not currently in,
		at this time, leader changed, no leader`,
	Unreachable: `connection refused, was refused, econnrefused, failed to connect, couldn't connect,
		error during connect, could not connect, cannot connect, can't connect, unable to connect, no route to host, unreachable,
		could not resolve host, no such host, could not translate host, name or service not known,
		connection timed out, operation timed out, i/o timeout, enotfound, is not running, connection to server on socket,
		conexão recusada, conexión rechazada`,
	Denied: `permission denied, permission_denied, access denied, accessdenied, not permitted, forbidden, not authorized,
		unauthorizedoperation, authorizationfailed, eacces, are you root, must be root, superuser, read-only file,
		readonly database, insufficient priv, bad permissions, are too open, bad owner, dubious ownership,
		authentication required., error: 403, permissão negada, permiso denegado`,
	LoggedOut: `expired, unauthorized, unauthenticated, authentication fail, authentication required,
		not authenticated, reauthentication, logged in, signed in, login required, please log in, please login,
		az login, auth login, sso login, sso token, sso session, locate credentials, no valid credential,
		provide credentials, getting credentials, auth credentials, bad credentials, invalid credentials,
		invalidclienttokenid, security token, permission denied (publickey, access denied for user,
		no password supplied, default credentials, credentials were not found, nocredential, cannot authenticate, unable to authenticate,
		 could not read username, error: 401, e401, eneedauth`,
	Untrusted: `x509, certificate verify, certificate_verify, certificate problem, self-signed, self signed,
		certificate has expired, certification path, host key verification, host identification has changed, no_pubkey`,
	Exhausted: `no space left, enospc, disk full, quota exceeded, exceeded quota, out of memory, cannot allocate memory,
		oomkilled, limit for, slots are reserved, too many open files, too many connections, too many clients, list too long`,
}

type phrase struct {
	text    string
	symptom Symptom
}

// Phrases are filed under their first three characters, five bits of each, which
// are the same in either case.
const (
	phraseKey = 3
	keys      = 1 << (5 * phraseKey)
)

func keyOf(s string) int { return int(s[0]&31)<<10 | int(s[1]&31)<<5 | int(s[2]&31) }

// A phrasebook lets a line be classified with one look-up a word.
type phrasebook struct {
	used  [keys / 64]uint64 // a bit for each key, which spares most words the map
	byKey map[int][]phrase
}

var phrases = sync.OnceValue(func() *phrasebook {
	book := &phrasebook{byKey: map[int][]phrase{}}
	for s, list := range symptomPhrases {
		for text := range lex.Items(list) {
			key := keyOf(text)
			book.used[key/64] |= 1 << (key % 64)
			book.byKey[key] = append(book.byKey[key], phrase{text, Symptom(s)})
		}
	}
	return book
})

// SymptomOf classifies a line.
func SymptomOf(line string) Symptom {
	found, _ := scan(line)
	return found
}

// scan also reports whether the line has any word that errors have.
func scan(line string) (found Symptom, suspect bool) {
	book := phrases()
	for i := 0; i+phraseKey <= len(line); i++ {
		if !lex.IsLetter(line[i]) && line[i] != '-' {
			continue
		}
		if rest, key := line[i:], keyOf(line[i:]); book.used[key/64]&(1<<(key%64)) != 0 {
			for _, p := range book.byKey[key] {
				// Most differ in their last character.
				if n := len(p.text); len(rest) >= n && rest[n-1]|0x20 == p.text[n-1]|0x20 && strings.EqualFold(rest[:n], p.text) {
					found, suspect = max(found, p.symptom), true
				}
			}
		}
		for line[i] != '-' && i+1 < len(line) && lex.IsLetter(line[i+1]) {
			i++
		}
	}
	return found, suspect
}

// External reports whether the cause lies in the person's access to a system,
// so that any command of the same tool would have met it.
func (s Symptom) External() bool { return s == LoggedOut || s == Unreachable || s == Untrusted }

// AboutAName reports whether a name is the point of the error: two missing
// modules are two problems, where two locked databases are one. A file that is
// merely in the way may be stale, wanted or mistyped, so it counts as its own too.
func (c Complaint) AboutAName() bool {
	return c.Symptom == Missing || c.Symptom == Misuse ||
		c.Symptom == Busy && !c.released && lex.EndsAny(c.Line, "': File exists", "’: File exists") && !strings.Contains(c.Line, "lock")
}
