package scripttest

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"

	"github.com/rogpeppe/go-internal/testscript"
)

// request is `request STATUS METHOD PATH [HEADER:VALUE...] [BODY|@FILE]`, to the server at $SERVER with $TOKEN.
// The answer must have that status, and match the server's OpenAPI document.
// Its body goes to standard output, and its headers to standard error.
func request(ts *testscript.TestScript, _ bool, args []string) {
	response, err := http.DefaultClient.Do(newRequest(ts, args[1], args[2], args[3:]...))
	ts.Check(err)
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	ts.Check(err)
	fmt.Fprint(ts.Stdout(), string(body))
	ts.Check(response.Header.Write(ts.Stderr()))
	if strconv.Itoa(response.StatusCode) != args[0] {
		ts.Fatalf("the status is %s", response.Status)
	}
	checkDocumented(ts, response, body)
}

// follow is `follow FILE`: it copies the server's event stream to a file, as lines of NAME DATA, until either ends.
func follow(ts *testscript.TestScript, _ bool, args []string) {
	ctx, cancel := context.WithCancel(context.Background())
	ts.Defer(cancel)
	r := newRequest(ts, http.MethodGet, "/api/events").WithContext(ctx)
	response, err := http.DefaultClient.Do(r) //nolint:bodyclose // the goroutine does
	ts.Check(err)
	checkDocumented(ts, response, nil)
	file, err := os.Create(ts.MkAbs(args[0]))
	ts.Check(err)
	go func() {
		copyEvents(file, response.Body)
		_ = response.Body.Close()
		_ = file.Close()
	}()
}

func copyEvents(to io.Writer, stream io.Reader) {
	lines := bufio.NewScanner(stream)
	for lines.Scan() {
		name, isName := strings.CutPrefix(lines.Text(), "event: ")
		if !isName {
			continue
		}
		if lines.Scan() {
			fmt.Fprintln(to, name, strings.TrimPrefix(lines.Text(), "data: "))
		}
	}
}

func newRequest(ts *testscript.TestScript, method, path string, rest ...string) *http.Request {
	var body io.Reader
	header := http.Header{}
	if token := ts.Getenv("TOKEN"); token != "" {
		header.Set("Authorization", "Bearer "+token)
	}
	for _, arg := range rest {
		name, value, isHeader := strings.Cut(arg, ":")
		switch {
		case arg[0] == '@':
			body = strings.NewReader(ts.ReadFile(arg[1:]))
		case isHeader && arg[0] >= 'A' && arg[0] <= 'Z':
			header.Set(name, value)
		default:
			body = strings.NewReader(arg)
		}
	}
	if header.Get("Transfer-Encoding") == "chunked" {
		body = io.MultiReader(body) // hides the length, so that the client sends chunks
	}
	r, err := http.NewRequest(method, ts.Getenv("SERVER")+path, body)
	ts.Check(err)
	r.Header = header
	r.Host = header.Get("Host")
	r.Close = true
	return r
}

// withHeaders adds $TOKEN and $AGENT to an MCP client's requests.
type withHeaders struct{}

func (withHeaders) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+os.Getenv("TOKEN"))
	if agent := os.Getenv("AGENT"); agent != "" {
		r.Header.Set("X-Agent-Id", agent)
	}
	return http.DefaultTransport.RoundTrip(r)
}
