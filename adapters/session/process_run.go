package session

import (
	"fmt"
	"log"
	"net"
	"os/exec"
	"regexp"
	"strconv"
	"time"

	"kangentic/adapters/session/internal/terminal"
	"kangentic/schema"
)

const (
	// processSettles is how long a command with no readiness condition must last,
	// so that a mistyped one fails its start.
	processSettles = 300 * time.Millisecond
	// Nothing tells a process that another has begun to listen.
	portRetry = 50 * time.Millisecond
)

var localAddress = regexp.MustCompile(`(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]):(\d{1,5})\b`)

// A processRunner keeps the record of a running Process, as a tracker does for an agent.
type processRunner struct {
	sv  *supervisor
	run *agentRun
}

// launchProcess is launch for a Process. It has a terminal only so that its output is not buffered.
func launchProcess(sv *supervisor, process Process) error {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	cmd := exec.Command(process.Command[0], process.Command[1:]...)
	if cmd.Err != nil {
		return fmt.Errorf("%w; check its name, and run a line of shell as `sh -c 'LINE'`", cmd.Err)
	}
	if err := process.checkPortFree(); err != nil {
		return err
	}
	output, err := newOutputLog(sv.here.outputFile(sv.state.Task))
	if err != nil {
		return err
	}

	record := sv.state.Record
	record.Process = &ProcessRun{Process: process, Port: process.ReadyPort}
	record.Command = process.Command
	record.State = schema.SessionStarting
	record.StartedAt = now()
	record.UpdatedAt = now()
	if err := sv.commit(record); err != nil {
		return err
	}

	cmd.Dir = sv.spec.Dir
	cmd.Env = processEnvironment(sv.state, process)
	p := processRunner{sv: sv, run: &agentRun{cmd: cmd, exited: make(chan struct{})}}
	return p.start(process, output)
}

// start needs the lock held.
func (p processRunner) start(process Process, output *outputLog) error {
	readyLine := lineMatcher{found: p.markReady}
	if process.ReadyPattern != "" {
		readyLine.pattern = regexp.MustCompile(process.ReadyPattern) // StartProcess has checked it
	}
	term, err := terminal.StartPlain(p.run.cmd, func(data []byte) {
		output.write(data)
		readyLine.write(data)
	})
	if err != nil {
		return fmt.Errorf("start %q: %w; a relative path counts from %s", process.Command[0], err, p.sv.spec.Dir)
	}
	p.run.terminal = term
	p.sv.run = p.run

	go p.awaitExit()
	if process.ReadyPort != 0 {
		go p.awaitPort(process.ReadyPort)
	} else if process.ReadyPattern == "" {
		time.AfterFunc(processSettles, func() {
			if !closed(p.run.exited) {
				p.markReady("")
			}
		})
	}
	return nil
}

// awaitExit records the end at once: the command's descendants can take seconds more to go.
func (p processRunner) awaitExit() {
	defer close(p.run.exited)
	_ = p.run.cmd.Wait() // the status is in ProcessState
	p.update(func(record *Record) {
		code, how := p.sv.spec.exitStatus(p.run.cmd.ProcessState)
		how.applyTo(record)
		record.ExitCode = &code
	})
}

func (p processRunner) awaitPort(port int) {
	for !closed(p.run.exited) {
		for _, address := range loopback(port) {
			if conn, err := net.DialTimeout("tcp", address, time.Second); err == nil {
				_ = conn.Close()
				p.markReady("")
				return
			}
		}
		time.Sleep(portRetry)
	}
}

// markReady takes the line that says so, if there is one. That can be read after the command has ended.
func (p processRunner) markReady(line string) {
	p.update(func(record *Record) {
		process := *record.Process // a copy, since earlier records share it
		process.Ready = true
		if match := localAddress.FindStringSubmatch(line); match != nil {
			process.Port, _ = strconv.Atoi(match[1]) // it is digits
		}
		record.Process = &process
		if record.State == schema.SessionStarting {
			record.State = schema.SessionRunning
		}
	})
}

// update changes the record and saves it, unless the session is ending.
func (p processRunner) update(change func(*Record)) {
	sv := p.sv
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.ending != nil {
		return
	}
	record := sv.state.Record
	record.UpdatedAt = now()
	change(&record)
	if err := sv.commit(record); err != nil {
		log.Print(err)
	}
}
