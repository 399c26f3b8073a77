package main

import "shellmem/internal/manual"

type manualCmd struct {
	Dir string `arg:"" help:"The folder to write them in."`
}

func (c *manualCmd) Run() error {
	return manual.WriteManPages(c.Dir, newParser(nil).Model.Node, version)
}
