package session

import (
	"errors"
	"fmt"
	"log"
	"slices"
	"sync"
	"time"

	"kangentic/adapters"
	"kangentic/adapters/session/internal/terminal"
	"kangentic/schema"
)

var (
	errWithdrawn   = errors.New("the message was not sent")
	errUnconfirmed = schema.Conflict.Errorf("",
		"the message was typed, but the agent did not confirm it; look with %s before sending it again",
		schema.OpPeek.Action())
	errUnread    = errors.New("the agent is idle and does not read its terminal")
	errTypeAgain = errors.New("the message was taken back unread")
)

const reasonBehind = "an earlier message is waiting"

// origin is where a message comes from.
type origin int

const (
	sent origin = iota // by someone who waits for the outcome
	enqueued
	taskPrompt
	continuation // of a turn that an overloaded model cut short

	originCount
)

// goesFirst reports whether such a message goes ahead of the others, which wait for it.
func (o origin) goesFirst() bool { return o == taskPrompt || o == continuation }

type message struct {
	text      string
	origin    origin
	midTurn   bool                // it need not wait for the turn to end
	held      func(reason string) // called whenever it has to wait
	abandoned <-chan struct{}     // closed when its sender gives up
}

// An inbox delivers messages to the agent, one at a time and in order.
type inbox struct {
	sv         *supervisor
	deliveries sync.WaitGroup

	// The supervisor's lock guards the rest.
	current     *delivery          // the message that is being typed
	pending     [originCount]int   // the messages that the agent has yet to take
	lastPosted  chan struct{}      // closed once the latest of them, and all before it, are dealt with
	seen        map[MessageID]bool // every id that was enqueued
	untaken     []MessageID        // see Record.Untaken
	submissions int                // how many messages the agent is known to have taken
}

// isEmpty needs the lock held.
func (in *inbox) isEmpty() bool { return in.pending == [originCount]int{} }

// holds, with the lock held, reports whether a message from one of the origins is pending.
func (in *inbox) holds(origins ...origin) bool {
	return slices.ContainsFunc(origins, func(o origin) bool { return in.pending[o] > 0 })
}

// mayGoMidTurn reports whether a message with this timing need not wait for the turn to end.
func (in *inbox) mayGoMidTurn(when Timing) bool {
	takesOne := in.sv.caps.MidTurn || in.sv.spec.Agent.Custom
	return when == Now && takesOne
}

// send returns once the agent has taken a message, or never will.
func (in *inbox) send(text string, when Timing, held func(reason string), abandoned <-chan struct{}) error {
	sv := in.sv
	m := message{text: text, origin: sent, midTurn: in.mayGoMidTurn(when), held: held, abandoned: abandoned}
	result := make(chan error, 1)

	sv.mu.Lock()
	if sv.ending != nil {
		sv.mu.Unlock()
		return notLive(sv.spec.Task)
	}
	sv.retrier.cancel()
	in.post(m, func(err error) { result <- err })
	sv.mu.Unlock()

	return <-result
}

// enqueue returns at once, and announces the outcome later. It passes over an id that it has had.
// It calls settled, which may be nil, whenever the message is held and when it is dealt with.
func (in *inbox) enqueue(m Message, settled func(delivered bool)) error {
	if settled == nil {
		settled = func(bool) {}
	}
	sv := in.sv
	sv.mu.Lock()
	defer sv.mu.Unlock()
	if sv.ending != nil {
		return notLive(sv.spec.Task)
	}
	if m.ID != "" && in.seen[m.ID] {
		settled(false)
		return nil
	}
	in.seen[m.ID] = true
	in.untaken = withID(in.untaken, m.ID)
	posted := message{
		text:    m.Text,
		origin:  enqueued,
		midTurn: in.mayGoMidTurn(m.When),
		held:    func(string) { settled(false) },
	}
	in.post(posted, func(err error) {
		if !errors.Is(err, ErrNotLive) {
			in.untaken = withoutID(in.untaken, m.ID)
		}
		sv.republish()
		sv.announce(outcomeOf(m.ID, err))
		settled(err == nil)
	})
	sv.republish()
	return nil
}

// outcomeOf is what is announced of an enqueued message.
func outcomeOf(id MessageID, err error) Happening {
	switch {
	case err == nil:
		return Happening{Kind: Delivered, Message: id}
	case errors.Is(err, ErrNotLive):
		return Happening{Kind: Undelivered, Message: id, Problem: "the session ended first", Unsent: true}
	}
	return Happening{Kind: Undelivered, Message: id, Problem: err.Error()}
}

// offer is enqueue that waits until the message is first held or dealt with.
func (in *inbox) offer(m Message) (delivered bool, err error) {
	first := make(chan bool, 1)
	var once sync.Once
	settled := func(delivered bool) {
		once.Do(func() { first <- delivered })
	}
	if err := in.enqueue(m, settled); err != nil {
		return false, err
	}
	return <-first, nil
}

// postPrompt needs the lock held.
func (in *inbox) postPrompt(prompt string) {
	in.post(message{text: prompt, origin: taskPrompt}, func(err error) {
		if err == nil || errors.Is(err, ErrNotLive) {
			return
		}
		log.Print(err)
		in.sv.tracker.begun = true
		in.sv.tracker.setWaiting(otherWait, "it did not confirm the task's prompt")
	})
}

// post, with the lock held, starts delivering a message after those before it.
// It calls done, with the lock held, once the agent has taken it or never will.
func (in *inbox) post(m message, done func(error)) {
	sv := in.sv
	if m.held == nil {
		m.held = func(string) {}
	}
	var earlier <-chan struct{}
	finished := make(chan struct{})
	if !m.origin.goesFirst() {
		earlier = in.lastPosted
		in.lastPosted = finished
	}
	in.pending[m.origin]++
	sv.knowledge.noteAuthor(m)
	in.deliveries.Go(func() {
		err := in.deliver(m, earlier)

		sv.mu.Lock()
		in.pending[m.origin]--
		done(err)
		sv.republish()
		sv.mu.Unlock()
		sv.requestReview()

		if earlier != nil {
			<-earlier // a message that was withdrawn must not let the next one jump the line
		}
		close(finished)
	})
}

// deliver types a message once earlier, which may be nil, has closed.
func (in *inbox) deliver(m message, earlier <-chan struct{}) error {
	sv := in.sv
	if err := awaitEarlier(earlier, m); err != nil {
		return err
	}
	if sv.caps.OneTurn && m.origin != taskPrompt {
		return fmt.Errorf("%s answers one prompt and takes no messages; put the text in the task, and resume it",
			sv.caps.DisplayName)
	}
	for {
		d, err := in.awaitDelivery(m)
		if err != nil {
			return err
		}
		err = d.typeMessage()

		sv.mu.Lock()
		in.current = nil
		sv.broadcast()
		sv.mu.Unlock()

		// An agent that lost its conversation is started again, and then gets the message.
		if !errors.Is(err, errTypeAgain) && !errors.Is(err, terminal.ErrClosed) {
			return err
		}
	}
}

func awaitEarlier(earlier <-chan struct{}, m message) error {
	if earlier == nil {
		return nil
	}
	notice := time.After(reviewInterval)
	for {
		select {
		case <-earlier:
			return nil
		case <-notice:
			m.held(reasonBehind)
		case <-m.abandoned:
			return errWithdrawn
		}
	}
}

// awaitDelivery waits until the agent can take a message, and makes it the current one.
func (in *inbox) awaitDelivery(m message) (*delivery, error) {
	sv := in.sv
	for {
		sv.mu.Lock()
		d, obstacle, err := in.tryDelivery(m)
		changed := sv.changed
		sv.mu.Unlock()
		if err != nil {
			return nil, err
		}
		if obstacle == "" {
			return d, nil
		}
		m.held(obstacle)
		select {
		case <-changed:
		case <-m.abandoned:
		case <-sv.stopping:
		}
	}
}

// tryDelivery, with the lock held, makes a message the current one, or says why it must wait.
func (in *inbox) tryDelivery(m message) (d *delivery, obstacle string, err error) {
	sv := in.sv
	if closed(m.abandoned) {
		return nil, "", errWithdrawn
	}
	if sv.ending != nil {
		return nil, "", notLive(sv.spec.Task)
	}
	if obstacle := in.obstacle(m); obstacle != "" {
		return nil, obstacle, nil
	}
	sv.review() // the screen as it is now, not as it was at the last review
	if obstacle := in.obstacle(m); obstacle != "" {
		return nil, obstacle, nil
	}
	if closed(m.abandoned) {
		return nil, "", errWithdrawn
	}
	in.current = &delivery{sv: sv, terminal: sv.run.terminal, message: m, clearFirst: sv.tracker.staleInput}
	return in.current, "", nil
}

// obstacle, with the lock held, says why a message may not be typed now, or is empty.
func (in *inbox) obstacle(m message) string {
	sv := in.sv
	ordinary := !m.origin.goesFirst()
	retrying := sv.retrier.isCountingDown() || in.holds(continuation)
	switch {
	case sv.run == nil:
		return "the session is queued: " + sv.tracker.reason
	case closed(sv.run.exited), ordinary && in.holds(taskPrompt):
		return reasonStarting
	case in.current != nil, ordinary && retrying:
		return reasonBehind
	}
	return sv.tracker.obstacle(m)
}

// noteReport, with the lock held, works out what a report says about the message being typed.
func (in *inbox) noteReport(kind adapters.EventKind) {
	d := in.current
	term := in.sv.run.terminal
	switch {
	case d == nil || d.taken:
		if kind == adapters.EventSubmitted {
			in.noteSubmission(message{})
		}
	case in.sv.caps.Hooks:
		if kind == adapters.EventSubmitted {
			d.taken = d.entered
			in.noteSubmission(d.message)
		}
	case !term.Unread():
		d.taken = d.entered
		if d.taken {
			in.noteSubmission(d.message)
		}
	case kind == adapters.EventAnswered, kind == adapters.EventWorking && d.message.midTurn, d.partlyRead:
		// The message can stay where it is until the agent reads it.
	default:
		// It is busy with something earlier, and the line could answer a question of its own.
		term.Withdraw()
		d.takenBack = true
	}
}

// noteSubmission, with the lock held, is told that the agent took a prompt: m, unless it was typed by hand.
func (in *inbox) noteSubmission(m message) {
	sv := in.sv
	in.submissions++
	sv.knowledge.notePrompt(m, !sv.tracker.inTurn)
	sv.tracker.prompted(time.Now())
	if m.origin != continuation {
		sv.retrier.reset()
	}
}
