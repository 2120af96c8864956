package proc

import (
	"bytes"
	"os"
	"os/signal"
	"strconv"
	"strings"

	"golang.org/x/sys/unix"
)

func processes() ([]process, error) {
	entries, err := os.ReadDir("/proc")
	if err != nil {
		return nil, err
	}
	var table []process
	for _, entry := range entries {
		pid, err := strconv.Atoi(entry.Name())
		if err != nil {
			continue
		}
		stat := procFile(pid, "stat")
		// The fields that follow the name, which may itself hold spaces and brackets.
		fields := strings.Fields(string(stat[bytes.LastIndexByte(stat, ')')+1:]))
		if len(fields) < 20 {
			continue // it ended meanwhile
		}
		p := process{identity: identity{pid: pid}, zombie: fields[0] == "Z", stopped: fields[0] == "T"}
		p.parent, _ = strconv.Atoi(fields[1])
		p.group, _ = strconv.Atoi(fields[2])
		p.session, _ = strconv.Atoi(fields[3])
		p.started, _ = strconv.ParseInt(fields[19], 10, 64)
		table = append(table, p)
	}
	return table, nil
}

// procFile is empty for a process that has ended or is another user's.
func procFile(pid int, name string) []byte {
	data, _ := os.ReadFile("/proc/" + strconv.Itoa(pid) + "/" + name)
	return data
}

func arguments(pid int) []string { return strings.Split(string(procFile(pid, "cmdline")), "\x00") }

func environment(pid int) []string { return strings.Split(string(procFile(pid, "environ")), "\x00") }

func peerOf(fd int) (int, error) {
	credentials, err := unix.GetsockoptUcred(fd, unix.SOL_SOCKET, unix.SO_PEERCRED)
	if err != nil {
		return 0, err
	}
	return int(credentials.Pid), nil
}

// AdoptOrphans makes this process the parent of its orphaned descendants, and
// reaps them. It leaves the pids for which awaited is true, and the children in
// its own session, to whoever started them.
func AdoptOrphans(awaited func(pid int) bool) {
	if unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) != nil {
		return // orphans are still known by their environment
	}
	ended := make(chan os.Signal, 1)
	signal.Notify(ended, unix.SIGCHLD)
	go func() {
		self := os.Getpid()
		for range ended {
			table, _ := processes()
			for _, p := range table {
				if p.zombie && p.parent == self && p.session != self && !awaited(p.pid) {
					_, _ = unix.Wait4(p.pid, nil, unix.WNOHANG, nil)
				}
			}
		}
	}()
}
