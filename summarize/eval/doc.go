// Package eval measures summaries, the runbook and hints. Run it with "make eval".
//
// Its scenarios run real programs in a real bash, and their labels were written
// by a model. A scenario, public session or kind of public error is held out
// when the first byte of the SHA-256 of its name is a multiple of three. The
// mistakes made on those are printed only with -reveal, so that rules are not
// tuned to them.
package eval
