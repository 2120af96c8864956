package proc

import (
	"encoding/binary"
	"strings"

	"golang.org/x/sys/unix"
)

// SSTOP and SZOMB in sys/proc.h.
const (
	stoppedState = 4
	zombieState  = 5
)

func processes() ([]process, error) {
	infos, err := unix.SysctlKinfoProcSlice("kern.proc.all")
	if err != nil {
		return nil, err
	}
	table := make([]process, len(infos))
	for i := range infos {
		info := &infos[i]
		pid := int(info.Proc.P_pid)
		session, _ := unix.Getsid(pid)
		table[i] = process{
			identity: identity{pid: pid, started: info.Proc.P_starttime.Nano()},
			parent:   int(info.Eproc.Ppid),
			session:  session,
			group:    int(info.Eproc.Pgid),
			stopped:  info.Proc.P_stat == stoppedState,
			zombie:   info.Proc.P_stat == zombieState,
		}
	}
	return table, nil
}

// startedWith decodes kern.procargs2: argc, the program's path, padding, argv, then the environment.
func startedWith(pid int) (argv, env []string) {
	data, err := unix.SysctlRaw("kern.procargs2", pid)
	if err != nil || len(data) < 4 {
		return nil, nil // it has ended or is another user's
	}
	_, rest, _ := strings.Cut(string(data[4:]), "\x00")
	words := strings.Split(strings.TrimLeft(rest, "\x00"), "\x00")
	argc := min(int(binary.NativeEndian.Uint32(data)), len(words))
	return words[:argc], words[argc:]
}

func arguments(pid int) []string {
	argv, _ := startedWith(pid)
	return argv
}

func environment(pid int) []string {
	_, env := startedWith(pid)
	return env
}

func peerOf(fd int) (int, error) { return unix.GetsockoptInt(fd, unix.SOL_LOCAL, unix.LOCAL_PEERPID) }

// AdoptOrphans does nothing: macOS gives every orphan to launchd, so they are
// known by their environment alone.
func AdoptOrphans(func(pid int) bool) {}
