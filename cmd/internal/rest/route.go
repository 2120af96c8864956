package rest

import (
	"errors"
	"net/http"
	"reflect"
	"strings"

	"kangentic/cmd/internal/api"
	"kangentic/hooks"
)

// route is one method on one path. Both the server and the OpenAPI document are made from it.
type route struct {
	method  string
	path    string
	name    string
	summary string
	input   input
	answers []answer
	// opensBoard is true of a route whose answers can have notices.
	opensBoard bool
	serve      func(*exchange)
}

// answer is a way in which a route succeeds.
type answer struct {
	status      int
	description string
	body        reflect.Type
}

// call is a request with the board open. A handler may change its status to another that the route declares.
type call struct {
	api.Call
	status int
}

func newRoute[In any](pattern, name, summary string) route {
	method, path, _ := strings.Cut(pattern, " ")
	return route{method: method, path: path, name: name, summary: summary, input: inputOf[In](method, path)}
}

// define makes a route that works the board. Its arguments are the fields of In.
func define[In, Out any](pattern string, status int, name, summary string, run func(*call, In) (Out, error)) route {
	rt := newRoute[In](pattern, name, summary)
	rt.opensBoard = true
	rt.answers = []answer{{status: status, description: http.StatusText(status), body: reflect.TypeFor[Out]()}}
	rt.serve = func(x *exchange) {
		var in In
		given, err := rt.input.read(x.r, &in)
		if err != nil {
			x.fail(problemOf(err, nil), nil)
			return
		}

		c := &call{Call: api.Call{Ctx: x.r.Context()}, status: status}
		options := hooks.Options{Dir: x.options.Board.Dir, Writes: rt.method != http.MethodGet, Agent: agentOf(x.r)}
		if err := c.Open(options); err != nil {
			x.fail(cannotOpen(err), c.Notices)
			return
		}
		c.Project.MentionLayout()
		out, err := runAndClose(c, in, run)
		switch {
		case errors.Is(err, hooks.ErrProposed):
			x.succeed(http.StatusAccepted, proposal{AwaitsApproval: true, Message: err.Error()}, c.Notices)
		case err != nil:
			x.fail(problemOf(err, given), c.Notices)
		default:
			x.succeed(c.status, out, c.Notices)
		}
	}
	return rt
}

// runAndClose closes the project before the answer is written, since closing may add notices.
func runAndClose[In, Out any](c *call, in In, run func(*call, In) (Out, error)) (Out, error) {
	defer c.Project.Close()
	return run(c, in)
}

// orAccepted declares that the route answers 202 with a Body when the work is still to be done.
func orAccepted[Body any](rt route, when string) route {
	rt.answers = append(rt.answers, answer{status: http.StatusAccepted, description: when, body: reflect.TypeFor[Body]()})
	return rt
}
