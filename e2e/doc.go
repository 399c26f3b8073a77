// Package e2e tests the built binary and the hooks together, in real shells on real terminals.
package e2e
