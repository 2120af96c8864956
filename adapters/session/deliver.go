package session

import (
	"errors"
	"fmt"
	"log"
	"sync"
	"time"

	"kangentic/adapters"
	"kangentic/adapters/session/internal/terminal"
	"kangentic/schema"
)

var (
	errWithdrawn   = errors.New("the message was not sent")
	errUnconfirmed = errors.New("the message was typed, but the agent did not confirm it; look with `kangentic peek` before sending it again")
	errUnread      = errors.New("the agent is idle and does not read its terminal")
	errEndedFirst  = errors.New("the session ended first")
	errTypeAgain   = errors.New("the message was taken back unread")
)

const reasonBehind = "an earlier message is waiting"

// origin is where a message comes from.
type origin int

const (
	sent origin = iota // by someone who waits for the outcome
	enqueued
	// These two go ahead of the others, which wait for them.
	taskPrompt
	continuation

	origins
)

type message struct {
	text      string
	origin    origin
	midTurn   bool // it need not wait for the turn to end
	held      func(reason string)
	abandoned <-chan struct{}
}

// typing is a message on its way in. It is guarded by the supervisor's lock.
type typing struct {
	message
	entered    bool // Enter has been typed, or is about to be
	taken      bool
	takenBack  bool
	partlyRead bool
}

func (sv *supervisor) midTurn(when Timing) bool {
	return when == Now && (sv.caps.MidTurn || sv.spec.Agent.Custom)
}

// post, with the lock held, starts delivering a message after those before it.
// It calls done, with the lock held, once the agent has taken it or never will.
func (sv *supervisor) post(m message, done func(error)) {
	if m.held == nil {
		m.held = func(string) {}
	}
	var earlier <-chan struct{}
	finished := make(chan struct{})
	if m.origin < taskPrompt {
		earlier = sv.lastPosted
		sv.lastPosted = finished
	}
	sv.pending[m.origin]++
	sv.knowledge.noteAuthor(m)
	sv.deliveries.Go(func() {
		err := awaitEarlier(earlier, m)
		if err == nil {
			err = sv.deliver(m)
		}
		sv.mu.Lock()
		sv.pending[m.origin]--
		done(err)
		sv.republish()
		sv.mu.Unlock()
		sv.poke()
		if earlier != nil {
			<-earlier
		}
		close(finished)
	})
}

func awaitEarlier(earlier <-chan struct{}, m message) error {
	for notice := time.After(reviewInterval); earlier != nil; {
		select {
		case <-earlier:
			return nil
		case <-notice:
			m.held(reasonBehind)
		case <-m.abandoned:
			return errWithdrawn
		}
	}
	return nil
}

// postPrompt needs the lock held.
func (sv *supervisor) postPrompt(prompt string) {
	sv.post(message{text: prompt, origin: taskPrompt}, func(err error) {
		if err != nil && !errors.Is(err, ErrNotLive) {
			log.Print(err)
			sv.tracker.begun = true
			sv.tracker.set(schema.SessionWaiting, "it did not confirm the task's prompt")
		}
	})
}

// enqueue calls settled when the message is held, and when it is dealt with. It passes over an id that it has had.
func (sv *supervisor) enqueue(m Message, settled func(delivered bool)) error {
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.ending != nil {
		return notLive(sv.spec.Task)
	}
	if m.ID != "" && sv.offered[m.ID] {
		settled(false)
		return nil
	}
	sv.offered[m.ID] = true
	held := func(string) { settled(false) }
	sv.post(message{text: m.Text, origin: enqueued, midTurn: sv.midTurn(m.When), held: held}, func(err error) {
		defer settled(err == nil)
		if errors.Is(err, ErrNotLive) {
			err = errEndedFirst
		}
		sv.republish()
		if err == nil {
			sv.announce(Happening{Kind: Delivered, Message: m.ID})
		} else {
			sv.announce(Happening{Kind: Undelivered, Message: m.ID, Problem: err.Error(), Unsent: errors.Is(err, errEndedFirst)})
		}
	})
	sv.republish()
	return nil
}

func (sv *supervisor) offer(m Message) (delivered bool, err error) {
	first := make(chan bool, 1)
	var once sync.Once
	if err := sv.enqueue(m, func(delivered bool) { once.Do(func() { first <- delivered }) }); err != nil {
		return false, err
	}
	return <-first, nil
}

func (sv *supervisor) send(l link, req request) error {
	var once sync.Once
	result := make(chan error, 1)
	sv.mu.Lock()
	if sv.ending == nil {
		sv.cancelRetry()
		sv.post(message{text: req.Text, midTurn: sv.midTurn(req.When), abandoned: hangUp(l), held: func(reason string) {
			once.Do(func() { _ = l.out.Encode(reply{Text: reason}) })
		}}, func(err error) { result <- err })
	} else {
		result <- notLive(sv.spec.Task)
	}
	sv.mu.Unlock()
	err := <-result
	if errors.Is(err, ErrNotLive) {
		<-sv.finished // so that the caller can start the next session
	}
	return err
}

func (sv *supervisor) deliver(m message) error {
	if sv.caps.OneTurn && m.origin != taskPrompt {
		return fmt.Errorf("%s answers one prompt and takes no messages; put the text in the task, and resume it", sv.caps.DisplayName)
	}
	for {
		d, err := sv.awaitOpening(m)
		if err != nil {
			return err
		}
		if sv.caps.Hooks || d.terminal.Snapshot().Pastes {
			err = d.paste()
		} else {
			err = d.typeLine()
		}
		sv.mu.Lock()
		sv.typing = nil
		sv.broadcast()
		sv.mu.Unlock()
		// An agent that lost its conversation is started again, and then gets the message.
		if !errors.Is(err, errTypeAgain) && !errors.Is(err, terminal.ErrClosed) {
			return err
		}
	}
}

// awaitOpening waits until the agent can take a message.
func (sv *supervisor) awaitOpening(m message) (delivery, error) {
	for {
		sv.mu.Lock()
		switch {
		case closed(m.abandoned):
			sv.mu.Unlock()
			return delivery{}, errWithdrawn
		case sv.ending != nil:
			sv.mu.Unlock()
			return delivery{}, notLive(sv.spec.Task)
		}
		obstacle := sv.obstacle(m)
		if obstacle == "" {
			sv.review() // the screen as it is now, not as it was at the last review
			obstacle = sv.obstacle(m)
		}
		if obstacle == "" && !closed(m.abandoned) {
			defer sv.mu.Unlock()
			sv.typing = &typing{message: m}
			return delivery{typing: sv.typing, sv: sv, terminal: sv.run.terminal, clear: sv.tracker.staleInput}, nil
		}
		changed := sv.changed
		sv.mu.Unlock()
		m.held(obstacle)
		select {
		case <-changed:
		case <-m.abandoned:
		case <-sv.stopping:
		}
	}
}

// obstacle, with the lock held, says why a message may not be typed now, or is empty.
func (sv *supervisor) obstacle(m message) string {
	ordinary := m.origin < taskPrompt
	switch {
	case sv.run == nil:
		return "the session is queued: " + sv.tracker.reason
	case closed(sv.run.exited), ordinary && sv.pending[taskPrompt] > 0:
		return reasonStarting
	case sv.typing != nil, ordinary && (sv.retry.timer != nil || sv.pending[continuation] > 0):
		return reasonBehind
	}
	return sv.tracker.obstacle(m)
}

// noteReport, with the lock held, works out what a report says about the message being typed.
func (sv *supervisor) noteReport(kind adapters.EventKind) {
	t := sv.typing
	switch {
	case t == nil || t.taken:
		if kind == adapters.EventSubmitted {
			sv.noteSubmission(message{})
		}
	case sv.caps.Hooks:
		if kind == adapters.EventSubmitted {
			t.taken = t.entered
			sv.noteSubmission(t.message)
		}
	case !sv.run.terminal.Unread():
		t.taken = t.entered
		if t.taken {
			sv.noteSubmission(t.message)
		}
	case kind == adapters.EventAnswered, kind == adapters.EventWorking && t.midTurn, t.partlyRead:
	default:
		// It is busy with something earlier, and the line could answer a question of its own.
		sv.run.terminal.Withdraw()
		t.takenBack = true
	}
}

// noteSubmission, with the lock held, is told that the agent took a prompt: m, unless it was typed by hand.
func (sv *supervisor) noteSubmission(m message) {
	sv.submissions++
	sv.knowledge.notePrompt(m, !sv.tracker.inTurn)
	sv.tracker.prompted(time.Now())
	if m.origin != continuation {
		sv.cancelRetry()
		sv.retry.attempts = 0
	}
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}
