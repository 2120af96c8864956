package mcp

import (
	"bufio"
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// answeringTransport holds back the end of the input until every request has its
// answer. Otherwise a client that pipes its requests in would have them cut short.
type answeringTransport struct{ sdk.Transport }

func (t answeringTransport) Connect(ctx context.Context) (sdk.Connection, error) {
	conn, err := t.Transport.Connect(ctx)
	if err != nil {
		return nil, err
	}
	return &answeringConnection{Connection: conn, open: map[jsonrpc.ID]bool{}, answered: make(chan struct{}, 1)}, nil
}

type answeringConnection struct {
	sdk.Connection
	mu sync.Mutex
	// open holds the requests that have no answer yet.
	open     map[jsonrpc.ID]bool
	answered chan struct{}
}

func (c *answeringConnection) Read(ctx context.Context) (jsonrpc.Message, error) {
	message, err := c.Connection.Read(ctx)
	if errors.Is(err, io.EOF) {
		c.awaitAnswers(ctx)
	}
	if err != nil {
		return nil, err
	}
	// A subscription is a request too, and has no answer while the client is there.
	if request, ok := message.(*jsonrpc.Request); ok && request.IsCall() && request.Method != "subscriptions/listen" {
		c.mu.Lock()
		c.open[request.ID] = true
		c.mu.Unlock()
	}
	return message, nil
}

func (c *answeringConnection) awaitAnswers(ctx context.Context) {
	for c.hasOpenRequests() {
		select {
		case <-c.answered:
		case <-ctx.Done():
			return
		}
	}
}

func (c *answeringConnection) hasOpenRequests() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return len(c.open) > 0
}

func (c *answeringConnection) Write(ctx context.Context, message jsonrpc.Message) error {
	err := c.Connection.Write(ctx, message)
	if response, ok := message.(*jsonrpc.Response); ok {
		c.mu.Lock()
		delete(c.open, response.ID)
		if err != nil {
			clear(c.open) // nobody is reading
		}
		c.mu.Unlock()
		select {
		case c.answered <- struct{}{}:
		default:
		}
	}
	return err
}

const parseError = `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,` +
	`"message":"that line is not a JSON-RPC message; send one on each line"}}`

// wellFormed passes on the lines that are messages, and answers the others itself.
// The SDK would end the connection at the first.
func wellFormed(in io.Reader, out io.Writer) io.ReadCloser {
	messages, pass := io.Pipe()
	go func() {
		lines := bufio.NewScanner(in)
		lines.Buffer(nil, maxRequestBytes)
		for lines.Scan() {
			line := bytes.TrimSpace(lines.Bytes())
			if len(line) == 0 {
				continue
			}
			if !isMessage(line) {
				fmt.Fprintln(out, parseError)
				continue
			}
			if _, err := fmt.Fprintf(pass, "%s\n", line); err != nil {
				return
			}
		}
		pass.CloseWithError(lines.Err())
	}()
	return messages
}

func isMessage(line []byte) bool {
	if !json.Valid(line) {
		return false
	}
	if line[0] == '[' { // a batch, which the SDK checks
		return true
	}
	_, err := jsonrpc.DecodeMessage(line)
	return err == nil
}
