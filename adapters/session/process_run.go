package session

import (
	"cmp"
	"fmt"
	"log"
	"net"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"kangentic/adapters/session/internal/terminal"
	"kangentic/schema"
)

const (
	// processSettles is how long a command with no readiness condition must last, so that a mistyped one fails its start.
	processSettles = 300 * time.Millisecond
	// Nothing tells a process that another has begun to listen.
	portRetry = 50 * time.Millisecond
)

var localAddress = regexp.MustCompile(`(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d{1,5})\b`)

// launchProcess is launch for a Process. Its terminal keeps output unbuffered, and is dumb so that the output reads as a log.
func (sv *supervisor) launchProcess(process Process) error {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	state := &sv.state
	run := &agentRun{cmd: exec.Command(process.Command[0], process.Command[1:]...), exited: make(chan struct{})}
	if run.cmd.Err != nil {
		return fmt.Errorf("%w; check its name, and run a line of shell as `sh -c 'LINE'`", run.cmd.Err)
	}
	executable, err := os.Executable()
	if err := cmp.Or(err, process.checkPortFree()); err != nil {
		return err
	}
	output, err := newOutputLog(sv.here.outputPath(state.Task))
	if err != nil {
		return err
	}
	state.Process = &ProcessRun{Process: process, Port: process.ReadyPort}
	state.Command = process.Command
	state.State = schema.SessionStarting
	state.StartedAt = now()
	state.UpdatedAt = now()
	if err := sv.commit(state.Record); err != nil {
		return err
	}
	run.cmd.Dir = sv.spec.Dir
	run.cmd.Env = append(slices.DeleteFunc(agentEnvironment(*state, executable, process.Env), func(entry string) bool {
		return strings.HasPrefix(entry, EnvSessionID+"=")
	}), "TERM=dumb", "PAGER=cat")
	awaited := lineMatcher{found: sv.markReady}
	if process.ReadyPattern != "" {
		awaited.pattern = regexp.MustCompile(process.ReadyPattern) // StartProcess has checked it
	}
	if run.terminal, err = terminal.StartPlain(run.cmd, func(data []byte) {
		output.write(data)
		awaited.write(data)
	}); err != nil {
		return fmt.Errorf("start %q: %w; a relative path counts from %s", process.Command[0], err, sv.spec.Dir)
	}
	sv.run = run
	go sv.awaitProcess(run)
	if process.ReadyPort != 0 {
		go sv.awaitPort(run, process.ReadyPort)
	} else if process.ReadyPattern == "" {
		time.AfterFunc(processSettles, func() {
			if !closed(run.exited) {
				sv.markReady("")
			}
		})
	}
	return nil
}

// awaitProcess records the end at once: the command's descendants can take seconds more to go.
func (sv *supervisor) awaitProcess(run *agentRun) {
	defer close(run.exited)
	_ = run.cmd.Wait() // the status is in ProcessState
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.ending == nil {
		code, how := sv.spec.exitStatus(run.cmd.ProcessState)
		sv.commitProcess(func(r *Record) {
			r.State = how.state
			r.Reason = how.reason
			r.ExitCode = &code
		})
	}
}

func (sv *supervisor) awaitPort(run *agentRun, port int) {
	for !closed(run.exited) {
		for _, address := range loopback(port) {
			if conn, err := net.DialTimeout("tcp", address, time.Second); err == nil {
				_ = conn.Close()
				sv.markReady("")
				return
			}
		}
		time.Sleep(portRetry)
	}
}

// markReady takes the line that says so, if there is one. That can be read after the command has ended.
func (sv *supervisor) markReady(line string) {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.ending != nil {
		return
	}
	run := *sv.state.Process // earlier records share it
	run.Ready = true
	if localAddress.MatchString(line) {
		run.Port, _ = strconv.Atoi(localAddress.FindStringSubmatch(line)[1])
	}
	sv.commitProcess(func(r *Record) {
		r.Process = &run
		if r.State == schema.SessionStarting {
			r.State = schema.SessionRunning
		}
	})
}

// commitProcess needs the lock held.
func (sv *supervisor) commitProcess(change func(*Record)) {
	record := sv.state.Record
	record.UpdatedAt = now()
	change(&record)
	if err := sv.commit(record); err != nil {
		log.Print(err)
	}
}
