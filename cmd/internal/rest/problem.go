package rest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"syscall"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// problem is the body of every 4xx and 5xx answer.
type problem struct {
	Message string `json:"error"`
	Field   string `json:"field,omitempty" jsonschema:"The argument or header at fault, if one is."`
	status  int
}

func (p *problem) Error() string { return p.Message }

func problemf(status int, field, format string, args ...any) *problem {
	return &problem{fmt.Sprintf(format, args...), field, status}
}

func invalidf(field, format string, args ...any) *problem {
	return problemf(http.StatusUnprocessableEntity, field, format, args...)
}

func fail(w http.ResponseWriter, p *problem) {
	if p.status == http.StatusUnauthorized {
		w.Header().Set("WWW-Authenticate", "Bearer")
	}
	write(w, p.status, problem{Message: shorten(p.Message, 2000), Field: shorten(p.Field, 100)})
}

// shorten drops the middle of a message that quotes a long value: its end says what to do.
func shorten(text string, most int) string {
	letters := []rune(text)
	if len(letters) <= most {
		return text
	}
	return string(letters[:most/2]) + "…" + string(letters[len(letters)-most/2:])
}

// problemOf gives an operation's error its status, and the name of the argument that it blames.
func problemOf(err error, given arguments) *problem {
	if known, ok := errors.AsType[*problem](err); ok {
		return known
	}
	p := &problem{Message: err.Error(), status: http.StatusConflict}
	refusal, refused := errors.AsType[*schema.Refusal](err)
	switch {
	case refused:
		p.Field = given.blamedBy(refusal)
		statuses := map[schema.Fault]int{
			schema.Unknown: http.StatusNotFound, schema.Invalid: http.StatusUnprocessableEntity, schema.Forbidden: http.StatusForbidden,
		}
		p.status = cmp.Or(statuses[refusal.Fault], http.StatusConflict)
	case errors.Is(err, context.Canceled):
		p.Message = "interrupted, since the server is stopping"
		p.status = http.StatusServiceUnavailable
	case is[*fs.PathError](err), is[*os.LinkError](err), is[syscall.Errno](err), is[*repo.ExitError](err):
		p.status = http.StatusInternalServerError
	}
	return p
}

func is[E error](err error) bool {
	var target E
	return errors.As(err, &target)
}
