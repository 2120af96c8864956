package scripttest

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strconv"
	"sync"

	"github.com/rogpeppe/go-internal/testscript"
)

// receiver is `receiver FILE [STATUS...]`. It serves $RECEIVER on loopback,
// logs each request as a line of FILE, and answers with each STATUS in turn, then with 200.
func receiver(ts *testscript.TestScript, _ bool, args []string) {
	log, err := os.Create(ts.MkAbs(args[0]))
	ts.Check(err)
	var mu sync.Mutex
	statuses := args[1:]
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		body, _ := io.ReadAll(r.Body)
		fmt.Fprintln(log, r.Method, r.RequestURI,
			r.Header.Get("Idempotency-Key"), r.Header.Get("X-Kangentic-Event"), r.Header.Get("X-Token"), string(body))
		if len(statuses) > 0 {
			status, _ := strconv.Atoi(statuses[0])
			statuses = statuses[1:]
			w.Header().Set("Retry-After", "0")
			w.WriteHeader(status)
		}
	}))
	ts.Defer(func() {
		server.Close()
		_ = log.Close()
	})
	ts.Setenv("RECEIVER", server.URL)
}
