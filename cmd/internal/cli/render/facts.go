package render

import "kangentic/hooks"

// facts are the badges of a task's boxes and its server. Most tasks have neither.
func (p Painter) facts(task *hooks.Task) string {
	facts := p.inTone(hooks.ToneQuiet, task.Boxes.String())
	if task.Server != nil {
		facts = joinBadges(facts, p.inTone(hooks.ToneFine, task.Server.Badge()))
	}
	return facts
}

// joinBadges takes two texts, either of which may be empty.
func joinBadges(first, second string) string {
	if first == "" || second == "" {
		return first + second
	}
	return first + " " + second
}
