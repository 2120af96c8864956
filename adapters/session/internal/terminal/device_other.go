//go:build !linux && !darwin

package terminal

import (
	"os"
	"syscall"
)

// Start fails here before any of these can matter.

func controlling() *syscall.SysProcAttr { return nil }

func childSignals() chan os.Signal { return nil }

func signalResize(int) {}

// NotifyResize is not supported here.
func NotifyResize(chan<- os.Signal) {}

// Unread is not supported here.
func (*Terminal) Unread() bool { return false }

// Withdraw is not supported here.
func (*Terminal) Withdraw() {}

// LineBuffered is not supported here.
func (*Terminal) LineBuffered() bool { return false }
