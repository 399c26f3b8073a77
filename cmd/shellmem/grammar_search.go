package main

type searchCommands struct{}
