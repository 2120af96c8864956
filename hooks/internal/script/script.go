// Package script runs a script column's JavaScript in QuickJS. A script reaches
// no file and no network: it has the card, agent(), parallel() and log().
package script

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strings"
	"time"

	"modernc.org/quickjs"
)

//go:embed prelude.js
var prelude string

const (
	maxMemory = 64 << 20
	// maxComputing does not count the time spent waiting for agents.
	maxComputing = 5 * time.Second
	maxCalls     = 32
)

// Script is what to run.
type Script struct {
	Source string
	// Line is where Source starts in its file.
	Line int
	// Card is JSON.
	Card string
	// Ask is called from several goroutines at once.
	Ask func(ctx context.Context, role, prompt string) (string, error)
	Log func(line string)
}

type answer struct {
	call int
	text string
	err  error
}

// machine is one run of a script.
type machine struct {
	script   Script
	vm       *quickjs.VM
	timeLeft time.Duration
	// calls counts the calls of agent(), and unanswered those whose answer has not been taken from answers.
	calls      int
	unanswered int
	answers    chan answer

	ended   bool
	result  string
	failure error
}

// Run returns what the script returns, as text.
func (s Script) Run(ctx context.Context) (string, error) {
	vm, err := quickjs.NewVM()
	if err != nil {
		return "", err
	}
	vm.SetMemoryLimit(maxMemory)
	m := &machine{script: s, vm: vm, timeLeft: maxComputing, answers: make(chan answer, maxCalls)}
	ctx, cancel := context.WithCancel(ctx)
	defer func() {
		// No agent may outlive the script.
		cancel()
		for range m.unanswered {
			<-m.answers
		}
		_ = vm.Close()
	}()
	if err := m.start(ctx); err != nil {
		return "", err
	}
	return m.loop(ctx)
}

func (m *machine) start(ctx context.Context) error {
	err := errors.Join(
		m.vm.RegisterFunc("hostLog", m.script.Log, false),
		m.vm.RegisterFunc("hostAsk", func(role, prompt string) int { return m.ask(ctx, role, prompt) }, false),
		m.vm.RegisterFunc("hostEnd", func(returned bool, text, stack string) {
			m.ended = true
			m.result = text
			if !returned {
				m.failure = explain(text, stack)
			}
		}, false),
	)
	if err != nil {
		return err
	}
	return m.compute(func() error {
		// The line breaks make the numbers in errors those of the file.
		padding := strings.Repeat("\n", max(m.script.Line-1, 0))
		body := "globalThis.hostMain = async function () {" + padding + m.script.Source + "\n}; 0"
		for _, source := range []string{prelude, body} {
			if _, err := m.vm.Eval(source, quickjs.EvalGlobal); err != nil {
				return err
			}
		}
		_, err := m.vm.Call("hostStart", m.script.Card)
		return err
	})
}

// ask returns the call's number, or 0 if there have been too many.
func (m *machine) ask(ctx context.Context, role, prompt string) int {
	if m.calls == maxCalls {
		return 0
	}
	m.calls++
	m.unanswered++
	go func(call int) {
		text, err := m.script.Ask(ctx, role, prompt)
		m.answers <- answer{call: call, text: text, err: err}
	}(m.calls)
	return m.calls
}

func (m *machine) loop(ctx context.Context) (string, error) {
	for !m.ended {
		var jobs int
		err := m.compute(func() error {
			var err error
			jobs, err = m.vm.ExecutePendingJobs()
			return err
		})
		switch {
		case m.ended:
			// The script's own result counts, whatever came after it.
		case m.timeLeft <= 0:
			return "", err
		case jobs > 0:
			// They may have queued more.
		case err != nil:
			return "", err
		case m.unanswered == 0:
			return "", errors.New("it waits for a promise that nothing will settle")
		default:
			if err := m.deliver(ctx); err != nil {
				return "", err
			}
		}
	}
	return m.result, m.failure
}

func (m *machine) deliver(ctx context.Context) error {
	select {
	case <-ctx.Done():
		return context.Cause(ctx)
	case a := <-m.answers:
		m.unanswered--
		if a.err != nil {
			a.text = a.err.Error()
		}
		return m.compute(func() error {
			_, err := m.vm.Call("hostSettle", a.call, a.err == nil, a.text)
			return err
		})
	}
}

// compute runs JavaScript within what is left of the time.
func (m *machine) compute(step func() error) error {
	began := time.Now()
	if err := m.vm.SetEvalTimeout(max(m.timeLeft, time.Millisecond)); err != nil {
		return err
	}
	err := step()
	m.timeLeft -= time.Since(began)
	if m.timeLeft <= 0 {
		m.failure = fmt.Errorf("it computed for more than its limit of %s; look for a loop that never ends",
			maxComputing)
		return m.failure
	}
	if thrown, ok := errors.AsType[*quickjs.Error](err); ok {
		return explain(thrown.Error(), thrown.Stack)
	}
	return err
}

// explain takes "null" for a lack of memory too, since the engine then has no room for an error.
func explain(thrown, stack string) error {
	if strings.Contains(thrown, "out of memory") || thrown == "null" {
		return fmt.Errorf("it used more than its limit of %d MiB of memory", maxMemory>>20)
	}
	if _, place, found := strings.Cut(stack, "<eval>:"); found {
		line, _, _ := strings.Cut(place, ":")
		return fmt.Errorf("line %s: %s", line, thrown)
	}
	return errors.New(thrown)
}
