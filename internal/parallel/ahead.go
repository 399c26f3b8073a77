package parallel

import "sync"

// Ahead starts do on another processor, and returns a function that waits for
// its result. If no processor has taken it up by then, the caller does it.
func Ahead[T any](do func() (T, error)) func() (T, error) {
	result := sync.OnceValues(do)
	go func() { _, _ = result() }() // whoever waits gets the error
	return result
}
