package repo

import "os/exec"

// A child inherits no lock on Windows, so there git keeps its pipe and nobody waits for it.

func lockInput(*exec.Cmd, string, []byte) (release func(), err error) { return func() {}, nil }

func clearInputLock(string) (busy bool, err error) { return false, nil }
