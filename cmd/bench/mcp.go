//go:build unix

package main

import (
	"bufio"
	"fmt"
	"log"
	"os/exec"
	"strings"
	"time"
)

const initialize = `"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"bench","version":"1"}}`

// tools times the MCP server on a board: its start, and reads in a server that keeps running.
func (b bench) tools(dir string, runs int) {
	var starts []sample
	for range runs {
		began := time.Now()
		ask, stop := b.startServer(dir)
		ask(initialize)
		starts = append(starts, sample{wall: time.Since(began)})
		stop()
	}
	ask, stop := b.startServer(dir)
	defer stop()
	ask(initialize)
	list := ask(`"tools/list"`)
	fmt.Printf("MCP: initialize is answered %.1f ms after the start; the list of %d tools has %d bytes.\n",
		summarize(starts).wall.Seconds()*1000, strings.Count(list, `"inputSchema"`), len(list))
	for _, read := range [][2]string{
		{"find_task", fmt.Sprintf(`{"id":%q}`, taskID(7))}, {"get_comments", fmt.Sprintf(`{"taskId":%q}`, taskID(7))}, {"board_summary", `{}`},
		{"list_tasks", `{}`}, {"list_tasks", `{"priority":"high"}`}, {"search_tasks", fmt.Sprintf(`{"query":%q}`, words[3])},
	} {
		var calls []sample
		for range runs {
			began := time.Now()
			ask(fmt.Sprintf(`"tools/call","params":{"name":"kangentic_%s","arguments":%s}`, read[0], read[1]))
			calls = append(calls, sample{wall: time.Since(began)})
		}
		fmt.Printf("  %s %s: %.1f ms\n", read[0], read[1], summarize(calls).wall.Seconds()*1000)
	}
}

func (b bench) startServer(dir string) (ask func(method string) string, stop func()) {
	server := exec.Command(b.binary, "mcp")
	server.Dir = dir
	server.Env = b.env
	in, err := server.StdinPipe()
	check(err)
	out, err := server.StdoutPipe()
	check(err)
	check(server.Start())
	answers := bufio.NewReader(out)
	id := 0
	ask = func(method string) string {
		id++
		fmt.Fprintf(in, `{"jsonrpc":"2.0","id":%d,"method":%s}`+"\n", id, method)
		answer, err := answers.ReadString('\n')
		check(err)
		if !strings.Contains(answer, `"result"`) || strings.Contains(answer, `"isError":true`) {
			log.Fatalf("%s: %s", method, answer)
		}
		return answer
	}
	return ask, func() {
		check(in.Close())
		check(server.Wait())
	}
}
