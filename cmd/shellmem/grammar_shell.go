package main

type shellCommands struct{}
