package main

type memoryCommands struct{}
