//go:build linux || darwin

package proc

import (
	"net"
	"os"
	"os/exec"
	"os/signal"
	"slices"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// Supported says whether this package works on this operating system.
const Supported = true

// StartDetached starts cmd in a session of its own. Its standard input is one
// end of a socket, and the other end is returned.
func StartDetached(cmd *exec.Cmd) (net.Conn, error) {
	syscall.ForkLock.RLock() // macOS cannot create them with close-on-exec set
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM, 0)
	if err == nil {
		unix.CloseOnExec(fds[0])
		unix.CloseOnExec(fds[1])
	}
	syscall.ForkLock.RUnlock()
	if err != nil {
		return nil, err
	}
	ours := os.NewFile(uintptr(fds[0]), "socket")
	theirs := os.NewFile(uintptr(fds[1]), "socket")
	defer func() {
		_ = ours.Close()
		_ = theirs.Close()
	}()

	conn, err := net.FileConn(ours)
	if err != nil {
		return nil, err
	}
	cmd.Stdin = theirs
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := cmd.Start(); err != nil {
		_ = conn.Close()
		return nil, err
	}
	return conn, nil
}

// StartIndependent starts cmd out of reach of any terminal, and reaps it if it ends before this process does.
func StartIndependent(cmd *exec.Cmd) error {
	// A Tree never takes in its supervisor's session, not even while a process there is too young
	// to show its environment. So a supervisor, which leads a session with no terminal, keeps cmd in it.
	session, _ := unix.Getsid(0)
	stay := session == os.Getpid() && !hasTerminal()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: !stay, Setpgid: stay}
	if err := cmd.Start(); err != nil {
		return err
	}
	go func() { _ = cmd.Wait() }()
	return nil
}

func hasTerminal() bool {
	tty, err := os.Open("/dev/tty")
	if err != nil {
		return false
	}
	_ = tty.Close()
	return true
}

// ContinueGroup does for a process group what a shell's fg does, if any of it has been stopped.
func ContinueGroup(group int) {
	table, _ := processes() // with no listing, nothing is known to be stopped
	if slices.ContainsFunc(table, func(p process) bool { return p.group == group && p.stopped }) {
		_ = unix.Kill(-group, unix.SIGCONT) // fails only if it has gone
	}
}

// CloseInherited closes the files that leaked in from a shell. A pipe or a
// lock among them would stay open for as long as this process lives.
func CloseInherited() {
	entries, _ := os.ReadDir("/dev/fd")
	for _, entry := range entries {
		fd, _ := strconv.Atoi(entry.Name())
		if fd <= unix.Stderr {
			continue
		}
		// Go opens everything with close-on-exec.
		flags, err := unix.FcntlInt(uintptr(fd), unix.F_GETFD, 0)
		if err == nil && flags&unix.FD_CLOEXEC == 0 {
			_ = unix.Close(fd)
		}
	}
}

// RedirectStderr sends this process's standard error, and so its panics, to file.
func RedirectStderr(file *os.File) error { return unix.Dup2(int(file.Fd()), unix.Stderr) }

// OutliveParent lets this process go on when its parent, its terminal and the
// readers of its output have gone.
func OutliveParent() {
	signals := []os.Signal{unix.SIGHUP, unix.SIGTERM, unix.SIGPIPE}
	signal.Ignore(signals...) // drops the program's own handlers
	// Caught rather than ignored, which children would inherit.
	signal.Notify(make(chan os.Signal, 1), signals...)
}

// Peer returns the pid of the process at the other end of conn, or zero if it
// is in a namespace that this one cannot see.
func Peer(conn *net.UnixConn) (pid int, err error) {
	raw, err := conn.SyscallConn()
	if err != nil {
		return 0, err
	}
	var peerErr error
	if err := raw.Control(func(fd uintptr) { pid, peerErr = peerOf(int(fd)) }); err != nil {
		return 0, err
	}
	return pid, peerErr
}

// Inode tells a file from a copy of it, and stays the same when the file is moved. It is 0 if unknown.
func Inode(path string) uint64 {
	var info unix.Stat_t
	_ = unix.Stat(path, &info)
	return info.Ino
}
