// Package health is the form in which each package reports to doctor.
package health

// Finding is the result of one check. It is a problem if it has a Fix.
type Finding struct {
	Check  string `json:"check"`
	Detail string `json:"detail"`
	Fix    string `json:"fix,omitempty"`
}
