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

type machine struct {
	Script
	vm      *quickjs.VM
	left    time.Duration
	calls   int
	open    int
	answers chan answer

	over    bool
	result  string
	failure error
}

// Run returns what the script returns, as text.
func (s Script) Run(ctx context.Context) (string, error) {
	ctx, cancel := context.WithCancel(ctx)
	vm, err := quickjs.NewVM()
	if err != nil {
		cancel()
		return "", err
	}
	m := &machine{Script: s, vm: vm, left: maxComputing, answers: make(chan answer, maxCalls)}
	defer func() {
		for cancel(); m.open > 0; m.open-- {
			<-m.answers
		}
		_ = vm.Close()
	}()
	vm.SetMemoryLimit(maxMemory)
	if err := m.start(ctx); err != nil {
		return "", err
	}
	return m.loop(ctx)
}

func (m *machine) start(ctx context.Context) error {
	err := errors.Join(
		m.vm.RegisterFunc("hostLog", m.Log, false),
		m.vm.RegisterFunc("hostAsk", func(role, prompt string) int { return m.ask(ctx, role, prompt) }, false),
		m.vm.RegisterFunc("hostEnd", func(returned bool, text, stack string) {
			m.over = true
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
		body := "globalThis.hostMain = async function () {" + strings.Repeat("\n", max(m.Line-1, 0)) + m.Source + "\n}; 0"
		for _, source := range []string{prelude, body} {
			if _, err := m.vm.Eval(source, quickjs.EvalGlobal); err != nil {
				return err
			}
		}
		_, err := m.vm.Call("hostStart", m.Card)
		return err
	})
}

// ask returns the call's number, or 0 if there have been too many.
func (m *machine) ask(ctx context.Context, role, prompt string) int {
	if m.calls == maxCalls {
		return 0
	}
	m.calls++
	m.open++
	go func(call int) {
		text, err := m.Ask(ctx, role, prompt)
		m.answers <- answer{call, text, err}
	}(m.calls)
	return m.calls
}

func (m *machine) loop(ctx context.Context) (string, error) {
	for !m.over {
		var jobs int
		err := m.compute(func() (err error) {
			jobs, err = m.vm.ExecutePendingJobs()
			return err
		})
		switch {
		case m.over:
		case err != nil && jobs == 0, m.left <= 0:
			return "", err
		case jobs > 0:
		case m.open == 0:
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
		m.open--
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
	err := m.vm.SetEvalTimeout(max(m.left, time.Millisecond))
	if err == nil {
		err = step()
	}
	m.left -= time.Since(began)
	if m.left <= 0 {
		m.failure = fmt.Errorf("it computed for more than its limit of %s; look for a loop that never ends", maxComputing)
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
