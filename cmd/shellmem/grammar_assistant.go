package main

type assistantCommands struct{}
