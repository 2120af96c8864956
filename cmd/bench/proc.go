//go:build unix

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const idleWatch = 10 * time.Second

// idleUsage is what a process costs while it waits.
type idleUsage struct {
	// cpu is the processor time that it takes in idleWatch.
	cpu    time.Duration
	peakMB int
}

// measureIdle lets a process go quiet, then watches it. It needs Linux's /proc.
func measureIdle(pid string) (usage idleUsage, measured bool) {
	time.Sleep(5 * time.Second)
	before := cpuTime(pid)
	time.Sleep(idleWatch)
	usage.peakMB, measured = peakOf(pid)
	usage.cpu = cpuTime(pid) - before
	return usage, measured
}

func cpuTime(pid string) time.Duration {
	const (
		tick = 10 * time.Millisecond
		// These count from the field after the program's name, which may hold spaces.
		userField   = 11
		systemField = 12
	)
	_, stat, _ := strings.Cut(readProc(pid, "stat"), ") ")
	fields := strings.Fields(stat)
	if len(fields) <= systemField {
		return 0
	}
	user, _ := strconv.Atoi(fields[userField])
	system, _ := strconv.Atoi(fields[systemField])
	return time.Duration(user+system) * tick
}

func peakOf(pid string) (megabytes int, measured bool) {
	_, peak, _ := strings.Cut(readProc(pid, "status"), "VmHWM:")
	var kilobytes int
	_, err := fmt.Sscan(peak, &kilobytes)
	return kilobytes / 1024, err == nil
}

func readProc(pid, name string) string {
	data, _ := os.ReadFile(filepath.Join("/proc", pid, name))
	return string(data)
}
