package main

type fixCommands struct{}
