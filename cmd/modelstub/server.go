package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Every reply reports the same usage, so tests can assert on token counts.
const (
	inputTokens  = 1200
	outputTokens = 34
	totalTokens  = inputTokens + outputTokens
)

const maxBody = 64 << 20

type obj = map[string]any

// A format translates between one wire format and the neutral types.
type format struct {
	name  string
	parse func(path string, body []byte) (request, error)
	write func(http.ResponseWriter, request, reply)
}

func formatFor(path string) (format, bool) {
	switch {
	case strings.HasSuffix(path, "/messages"):
		return format{"anthropic", parseAnthropic, writeAnthropic}, true
	case strings.HasSuffix(path, "/responses"):
		return format{"responses", parseResponses, writeResponses}, true
	case strings.HasSuffix(path, "/chat/completions"):
		return format{"chat", parseChat, writeChat}, true
	case strings.HasSuffix(path, ":generateContent"), strings.HasSuffix(path, ":streamGenerateContent"):
		return format{"gemini", parseGemini, writeGemini}, true
	}
	return format{}, false
}

// A record is one line of the request log. Requests that offer no tools are
// the CLI's side requests (titles, summaries), not the conversation.
type record struct {
	Time      time.Time `json:"time"`
	Path      string    `json:"path"`
	Format    string    `json:"format,omitempty"`
	Model     string    `json:"model,omitempty"`
	User      []string  `json:"user,omitempty"`
	Assistant []string  `json:"assistant,omitempty"`
	Results   []string  `json:"tool_results,omitempty"`
	Tools     []string  `json:"tools,omitempty"`
	Reply     *reply    `json:"reply,omitempty"`
}

type server struct {
	dumpDir string
	seq     atomic.Int64

	mu  sync.Mutex
	log io.Writer
}

func (s *server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	path := r.URL.Path
	f, ok := formatFor(path)
	if !ok || r.Method != http.MethodPost {
		s.serveOther(w, path)
		return
	}

	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if err != nil {
		writeError(w, http.StatusBadRequest, err.Error())
		return
	}
	n := s.seq.Add(1)
	s.dump(n, f, body)
	req, err := f.parse(path, body)
	if err != nil {
		s.record(record{Path: path, Format: f.name})
		writeError(w, http.StatusBadRequest, err.Error())
		return
	}

	rep := next(req)
	// Unique across restarts too: a resumed history holds the old ids.
	rep.id = fmt.Sprintf("%x_%d", time.Now().UnixMilli(), n)
	s.record(record{
		Path: path, Format: f.name, Model: req.model, Tools: req.toolNames(), Reply: &rep,
		User: req.texts(userText), Assistant: req.texts(assistantText), Results: req.texts(toolResult),
	})

	select {
	case <-time.After(rep.delay):
	case <-r.Context().Done():
		return
	}
	if rep.Status != 0 {
		writeError(w, rep.Status, "scripted failure")
		return
	}
	f.write(w, req, rep)
}

// serveOther answers a request that does not ask the model for a reply.
func (s *server) serveOther(w http.ResponseWriter, path string) {
	s.record(record{Path: path})
	if strings.HasSuffix(path, "/count_tokens") || strings.HasSuffix(path, ":countTokens") {
		writeJSON(w, obj{"input_tokens": inputTokens, "totalTokens": inputTokens})
		return
	}
	writeError(w, http.StatusNotFound, "no such endpoint")
}

func (s *server) dump(number int64, f format, body []byte) {
	if s.dumpDir == "" {
		return
	}
	name := filepath.Join(s.dumpDir, fmt.Sprintf("%04d-%s.json", number, f.name))
	if err := os.WriteFile(name, body, 0o600); err != nil {
		log.Print(err)
	}
}

func (s *server) record(rec record) {
	rec.Time = time.Now()
	s.mu.Lock()
	defer s.mu.Unlock()
	enc := json.NewEncoder(s.log)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(rec); err != nil {
		log.Print(err)
	}
}

func writeJSON(w http.ResponseWriter, v any) {
	w.Header().Set("Content-Type", "application/json")
	fmt.Fprint(w, marshal(v))
}

func writeError(w http.ResponseWriter, status int, msg string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	fmt.Fprint(w, marshal(obj{
		"type":  "error",
		"error": obj{"type": "invalid_request_error", "code": status, "message": "modelstub: " + msg},
	}))
}

// writeEvent sends one server-sent event, named after its "type" if it has one.
func writeEvent(w http.ResponseWriter, v obj) {
	w.Header().Set("Content-Type", "text/event-stream")
	if name, ok := v["type"]; ok {
		fmt.Fprintf(w, "event: %s\n", name)
	}
	fmt.Fprintf(w, "data: %s\n\n", marshal(v))
	_ = http.NewResponseController(w).Flush() // fails only when the client has gone
}

func marshal(v any) string {
	b, err := json.Marshal(v)
	if err != nil {
		panic(err) // only maps, slices and scalars are passed
	}
	return string(b)
}

// textOf flattens content that is either a string or a list of {"text": ...}.
func textOf(raw json.RawMessage) string {
	var s string
	if json.Unmarshal(raw, &s) == nil {
		return s
	}
	var parts []struct{ Text string }
	if json.Unmarshal(raw, &parts) != nil {
		return string(raw)
	}
	var texts []string
	for _, p := range parts {
		if p.Text != "" {
			texts = append(texts, p.Text)
		}
	}
	return strings.Join(texts, "\n")
}
