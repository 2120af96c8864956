package rest

import (
	"context"
	"net/http"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"kangentic/cmd/internal/mcp"
	"kangentic/schema"
)

// sessionless is the first version of MCP that has no sessions. Versions are dates, and sort as text.
const sessionless = "2026-07-28"

// tools is MCP over streamable HTTP. The SDK serves the newer versions only without sessions, and an
// older client needs one: it gives its name, which decides its permissions, only when it connects.
type tools struct {
	options      mcp.Options
	older, newer http.Handler

	mu      sync.Mutex
	servers map[schema.AgentName]*sdk.Server
}

func newTools(options mcp.Options) *tools {
	t := &tools{options: options, servers: map[schema.AgentName]*sdk.Server{}}
	t.older = sdk.NewStreamableHTTPHandler(t.serverFor, &sdk.StreamableHTTPOptions{
		MaxRequestBodyBytes: maxBodyBytes,
		SessionTimeout:      24 * time.Hour,
	})
	t.newer = sdk.NewStreamableHTTPHandler(t.serverFor, &sdk.StreamableHTTPOptions{
		MaxRequestBodyBytes:          maxBodyBytes,
		Stateless:                    true,
		PropagateRequestCancellation: true,
	})
	return t
}

func (t *tools) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if r.Header.Get("Mcp-Protocol-Version") >= sessionless {
		t.newer.ServeHTTP(w, r)
	} else {
		t.older.ServeHTTP(w, r)
	}
}

func (t *tools) serverFor(r *http.Request) *sdk.Server {
	t.mu.Lock()
	defer t.mu.Unlock()
	options := t.options
	options.Agent = agentOf(r)
	if t.servers[options.Agent] == nil {
		t.servers[options.Agent] = mcp.New(options)
	}
	return t.servers[options.Agent]
}

// finish waits, until ctx ends, for the calls that have outlived their requests.
func (t *tools) finish(ctx context.Context) {
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		t.mu.Lock()
		defer t.mu.Unlock()
		for _, server := range t.servers {
			for session := range server.Sessions() {
				_ = session.Close() // nobody is left to tell
			}
		}
	}()
	select {
	case <-finished:
	case <-ctx.Done():
	}
}
