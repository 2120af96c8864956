package session

import (
	"slices"
	"time"

	"kangentic/adapters"
	"kangentic/schema"
)

// maxOpenPrompts bounds the list for an agent that never says how its prompts ended.
const maxOpenPrompts = 16

// prompts are those that the agent has announced and that may still be open. Subagents can have several open at once,
// and no hook says which has the screen, or that a person has answered one there. So the screen decides.
// The supervisor's lock guards it.
type prompts struct {
	answerer adapters.Answerer // nil if the agent's dialogs are not known
	open     []openPrompt

	// current is the prompt that was last seen on the screen, or else the latest.
	current schema.PromptID
	// keys answer the current prompt. They are set while the screen shows it, which it has since shownSince.
	keys       adapters.AnswerKeys
	shownSince time.Time
}

type openPrompt struct {
	schema.Prompt
	call adapters.ToolCall
}

func (p *prompts) isShown() bool { return p.keys != adapters.AnswerKeys{} }

// find returns nil for a prompt that is not open.
func (p *prompts) find(id schema.PromptID) *schema.Prompt {
	for _, each := range p.open {
		if each.ID == id {
			return &each.Prompt
		}
	}
	return nil
}

func (p *prompts) removeIf(isOver func(openPrompt) bool) {
	p.open = slices.DeleteFunc(p.open, isOver)
	if p.find(p.current) == nil {
		p.forgetCurrent()
	}
}

func (p *prompts) forgetCurrent() {
	p.current = ""
	p.keys = adapters.AnswerKeys{}
}

// noteEvent takes in a report of the agent.
func (p *prompts) noteEvent(event adapters.Event) {
	// A call that has run, or is asked for again, was answered at the terminal. An agent has one plan at a time.
	endsPlan := event.Prompt.Kind == schema.PromptPlan || event.Kind == adapters.EventPlanApproved
	p.removeIf(func(earlier openPrompt) bool {
		return earlier.call == event.Call || (endsPlan && earlier.Kind == schema.PromptPlan)
	})
	if event.Kind == adapters.EventAsking {
		p.add(event.Prompt, event.Call)
	}
}

func (p *prompts) add(prompt schema.Prompt, call adapters.ToolCall) {
	if prompt.Kind == "" {
		p.forgetCurrent() // it waits for something that it does not describe
		return
	}
	prompt.ID = schema.PromptID(schema.RandomID(6))
	prompt.Tool = shortLine(prompt.Tool)
	prompt.Subject = shortLine(prompt.Subject)
	prompt.Text = messageText(prompt.Text)
	prompt.Answerable = p.answerer != nil && prompt.Kind != schema.PromptQuestion
	p.open = append(lastOf(p.open, maxOpenPrompts-1), openPrompt{Prompt: prompt, call: call})
	if !p.isShown() {
		p.current = prompt.ID
	}
}

// observe finds the prompt that the screen shows. It finds none if several could be meant.
func (p *prompts) observe(t *tracker, lines []string, at time.Time) {
	if t.state == schema.SessionIdle || t.hasLeftDialogs(at) {
		p.open = nil
		p.forgetCurrent()
	}
	wasShown := p.isShown()
	p.keys = adapters.AnswerKeys{}
	if p.answerer == nil || t.look != adapters.LookAsking {
		return
	}
	var found []schema.PromptID
	var keys adapters.AnswerKeys
	for _, each := range p.open {
		if candidate, shown := p.answerer.AnswerKeys(each.Prompt, lines); shown {
			found = append(found, each.ID)
			keys = candidate
		}
	}
	if len(found) != 1 {
		return
	}
	if !wasShown || p.current != found[0] {
		p.shownSince = at
	}
	p.current = found[0]
	p.keys = keys
}

// hasLeftDialogs reports whether the agent has been at work for long enough to have no dialog left to show.
func (t *tracker) hasLeftDialogs(at time.Time) bool {
	atWork := t.state == schema.SessionRunning && t.look == adapters.LookBusy
	return atWork && at.Sub(later(t.lookSince, t.lastEvent)) >= releaseSettles
}

// onRecord returns the prompt that the session's record is to show, or nil.
func (p *prompts) onRecord(t *tracker) *schema.Prompt {
	wasReported := t.wait == otherWait
	if t.state == schema.SessionWaiting && (wasReported || p.isShown()) {
		return p.find(p.current)
	}
	return nil
}
