package api

import "kangentic/schema"

// Problem is an error as a client gets it. A client decides by Kind and Next, since the wording is no promise.
type Problem struct {
	Message string            `json:"error"`
	Kind    schema.NoticeKind `json:"kind"`
	// Next holds the actions that Message names, in order.
	Next []schema.Action `json:"next,omitempty"`
}

// ProblemOf describes an error, which must not be nil.
func ProblemOf(err error) Problem {
	return Problem{Message: err.Error(), Kind: schema.KindOf(err), Next: schema.ActionsOf(err)}
}

// Worded returns the message, with each of its actions as word puts it.
func (p Problem) Worded(word func(schema.Action) string) string {
	return schema.Notice{Text: p.Message, Next: p.Next}.Worded(word)
}
