package rest

import (
	"errors"
	"fmt"
	"net/http"

	"kangentic/cmd/internal/api"
	"kangentic/schema"
)

const (
	maxMessageLetters = 2000
	maxFieldLetters   = 100
)

// problem is the body of every 4xx and 5xx answer.
type problem struct {
	api.Problem
	Field   string          `json:"field,omitempty" jsonschema:"The argument or header at fault, if one is."`
	Notices []schema.Notice `json:"notices,omitempty" jsonschema:"What the operation said before it failed."`
	status  int
}

func (p *problem) Error() string { return p.Message }

// statusOf gives each kind of error its status.
func statusOf(kind schema.NoticeKind) int {
	switch kind {
	case schema.ErrorUnknown:
		return http.StatusNotFound
	case schema.ErrorInvalid:
		return http.StatusUnprocessableEntity
	case schema.ErrorForbidden:
		return http.StatusForbidden
	case schema.ErrorFailed:
		return http.StatusInternalServerError
	case schema.ErrorInterrupted:
		return http.StatusServiceUnavailable
	}
	return http.StatusConflict
}

// refusef is a refusal by the server itself. Field may be empty.
func refusef(kind schema.NoticeKind, field, format string, args ...any) *problem {
	described := api.Problem{Message: fmt.Sprintf(format, args...), Kind: kind}
	return &problem{Problem: described, Field: field, status: statusOf(kind)}
}

// withStatus is for the refusals for which HTTP has a more exact status than their kind gives.
func (p *problem) withStatus(status int) *problem {
	p.status = status
	return p
}

func invalidf(field, format string, args ...any) *problem {
	return refusef(schema.ErrorInvalid, field, format, args...)
}

// malformedf refuses a part of a request that cannot be read at all.
func malformedf(field, format string, args ...any) *problem {
	return invalidf(field, format, args...).withStatus(http.StatusBadRequest)
}

// problemOf gives an operation's error its status, and the name of the argument that it blames.
func problemOf(err error, given arguments) *problem {
	if known, ok := errors.AsType[*problem](err); ok {
		return known
	}
	described := api.ProblemOf(err)
	if described.Kind == schema.ErrorInterrupted {
		return refusef(described.Kind, "", "interrupted, since the server is stopping")
	}
	p := &problem{Problem: described, status: statusOf(described.Kind)}
	if refusal, ok := errors.AsType[*schema.Refusal](err); ok {
		p.Field = given.blamedBy(refusal)
	}
	return p
}

// cannotOpen is a failure of the server whatever the cause, since no request is to blame for it.
func cannotOpen(err error) *problem {
	described := api.ProblemOf(err)
	described.Kind = schema.ErrorFailed
	return &problem{Problem: described, status: statusOf(described.Kind)}
}

func fail(w http.ResponseWriter, p *problem) {
	if p.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	p.Message = shorten(p.Message, maxMessageLetters)
	p.Field = shorten(p.Field, maxFieldLetters)
	write(w, p.status, jsonType, p)
}
