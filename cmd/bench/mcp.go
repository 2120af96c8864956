//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os/exec"
	"strings"
	"time"
)

const initialize = `"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},` +
	`"clientInfo":{"name":"bench","version":"1"}}`

// toolCall is a tool's name without its prefix, and its arguments as JSON.
type toolCall struct{ name, arguments string }

// tools times the MCP server on a board: its start, and reads in a server that keeps running.
func (b bench) tools(dir string, runs int) {
	var starts []sample
	for range runs {
		starts = append(starts, b.serverStart(dir))
	}
	server := b.startServer(dir)
	defer server.stop()
	list := server.ask(`"tools/list"`)
	fmt.Printf("MCP: initialize is answered %.1f ms after the start; the list of %d tools has %d bytes.\n",
		milliseconds(summarize(starts).wall), strings.Count(list, `"inputSchema"`), len(list))
	for _, call := range []toolCall{
		{"find_task", fmt.Sprintf(`{"id":%q}`, taskID(7))},
		{"get_comments", fmt.Sprintf(`{"taskId":%q}`, taskID(7))},
		{"board_summary", `{}`},
		{"list_tasks", `{}`},
		{"list_tasks", `{"priority":"high"}`},
		{"search_tasks", fmt.Sprintf(`{"query":%q}`, words[3])},
	} {
		var samples []sample
		for range runs {
			samples = append(samples, server.call(call))
		}
		fmt.Printf("  %s %s: %.1f ms\n", call.name, call.arguments, milliseconds(summarize(samples).wall))
	}
}

// serverStart is the time until the server has answered initialize.
func (b bench) serverStart(dir string) sample {
	began := time.Now()
	server := b.startServer(dir)
	defer server.stop()
	return sample{wall: time.Since(began)}
}

// secondCall times a call in a new server that has answered the same call once.
func (b bench) secondCall(dir string, call toolCall) sample {
	server := b.startServer(dir)
	defer server.stop()
	server.call(call)
	return server.call(call)
}

// mcpServer is a running `kangentic mcp`.
type mcpServer struct {
	cmd      *exec.Cmd
	requests io.WriteCloser
	answers  *bufio.Reader
	lastID   int
}

// startServer returns once the server has answered initialize.
func (b bench) startServer(dir string) *mcpServer {
	cmd := exec.Command(b.binary, "mcp")
	cmd.Dir = dir
	cmd.Env = b.env
	in, err := cmd.StdinPipe()
	check(err)
	out, err := cmd.StdoutPipe()
	check(err)
	check(cmd.Start())
	server := &mcpServer{cmd: cmd, requests: in, answers: bufio.NewReader(out)}
	server.ask(initialize)
	return server
}

// ask takes the JSON of a request from its method's name onwards.
func (s *mcpServer) ask(method string) string {
	s.lastID++
	fmt.Fprintf(s.requests, `{"jsonrpc":"2.0","id":%d,"method":%s}`+"\n", s.lastID, method)
	answer, err := s.answers.ReadString('\n')
	check(err)
	if !strings.Contains(answer, `"result"`) || strings.Contains(answer, `"isError":true`) {
		log.Fatalf("%s: %s", method, answer)
	}
	return answer
}

func (s *mcpServer) call(call toolCall) sample {
	began := time.Now()
	s.ask(fmt.Sprintf(`"tools/call","params":{"name":"kangentic_%s","arguments":%s}`, call.name, call.arguments))
	return sample{wall: time.Since(began)}
}

func (s *mcpServer) stop() {
	check(s.requests.Close())
	check(s.cmd.Wait())
}
