//go:build linux || darwin

package terminal

import (
	"errors"
	"os"
	"os/signal"
	"syscall"

	"golang.org/x/sys/unix"
)

func controlling() *syscall.SysProcAttr { return &syscall.SysProcAttr{Setsid: true, Setctty: true} }

// NotifyResize reports on resized when this process's own terminal changes size.
func NotifyResize(resized chan<- os.Signal) { signal.Notify(resized, unix.SIGWINCH) }

// signalResize fails only if the group has ended.
func signalResize(group int) { _ = unix.Kill(-group, unix.SIGWINCH) }

// childSignals reports when a child of this process stops or ends.
func childSignals() chan os.Signal {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, unix.SIGCHLD)
	return signals
}

// withDevice opens the program's end only briefly: holding it would hide the end of the output.
func (t *Terminal) withDevice(use func(fd int)) {
	t.mu.Lock()
	defer t.mu.Unlock()
	select {
	case <-t.closed:
		return // the name may now be another terminal's
	default:
	}
	if fd, err := unix.Open(t.device, unix.O_RDWR|unix.O_NOCTTY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0); err == nil {
		use(fd)
		_ = unix.Close(fd)
	}
}

// Unread reports whether there is input that the program could read and has not.
func (t *Terminal) Unread() (unread bool) {
	t.withDevice(func(fd int) {
		// macOS cannot poll a terminal, and Linux's FIONREAD misses input that is still on its way.
		for {
			var readable unix.FdSet
			readable.Set(fd)
			n, err := unix.Select(fd+1, &readable, nil, nil, &unix.Timeval{})
			if !errors.Is(err, unix.EINTR) {
				unread = n > 0
				return
			}
		}
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	return unread || t.leftUnread
}

// Withdraw discards the input that the program has not read.
func (t *Terminal) Withdraw() { t.withDevice(flushInput) }

// LineBuffered reports whether the kernel gathers input into lines before the program sees it.
func (t *Terminal) LineBuffered() (buffered bool) {
	t.withDevice(func(fd int) {
		settings, err := unix.IoctlGetTermios(fd, getSettings)
		buffered = err == nil && settings.Lflag&unix.ICANON != 0
	})
	t.mu.Lock()
	defer t.mu.Unlock()
	return buffered || t.leftLineBuffered
}
