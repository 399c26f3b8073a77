package main

import (
	"flag"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"shellmem/internal/testhome"
)

var update = flag.Bool("update", false, "rewrite the golden files in testdata")

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"shellmem": main})
}

// TestScripts runs each file in testdata as a user whose HOME is $WORK.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata",
		UpdateScripts:       *update,
		RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			path := env.Getenv("PATH")
			env.Vars = append(append(env.Vars, testhome.Env(env.WorkDir)...), "PATH="+path)
			return nil
		},
	})
}
