package rest

import (
	"mime"
	"net/http"
	"strings"

	"kangentic/cmd/internal/api"
	"kangentic/schema"
)

const (
	jsonType = "application/json"
	// envelopeType is the media type of an envelope. A client asks for it in Accept.
	envelopeType = "application/vnd.kangentic.envelope+json"

	noticeHeader = "X-Kangentic-Notice"
	// These keep an answer's headers within what clients accept.
	maxHeaderNotices = 10
	maxNoticeLetters = 300
)

// exchange is one request to a route.
type exchange struct {
	w       http.ResponseWriter
	r       *http.Request
	options Options
}

// envelope is the usual body of a success, with its notices whole.
type envelope struct {
	Result  any             `json:"result"`
	Notices []schema.Notice `json:"notices"`
}

func (x *exchange) succeed(status int, body any, notices []schema.Notice) {
	addNoticeHeaders(x.w.Header(), notices)
	if !wantsEnvelope(x.r) {
		write(x.w, status, jsonType, body)
		return
	}
	if notices == nil {
		notices = []schema.Notice{}
	}
	write(x.w, status, envelopeType, envelope{Result: body, Notices: notices})
}

func (x *exchange) fail(p *problem, notices []schema.Notice) {
	addNoticeHeaders(x.w.Header(), notices)
	p.Notices = notices
	fail(x.w, p)
}

// wantsEnvelope is false for a client that accepts plain JSON too:
// one that is generated from the OpenAPI document may list every type that the document has.
func wantsEnvelope(r *http.Request) bool {
	accepted := map[string]bool{}
	for entry := range strings.SplitSeq(strings.Join(r.Header.Values("Accept"), ","), ",") {
		mediaType, _, _ := strings.Cut(entry, ";")
		accepted[strings.ToLower(strings.TrimSpace(mediaType))] = true
	}
	return accepted[envelopeType] && !accepted[jsonType]
}

func addNoticeHeaders(header http.Header, notices []schema.Notice) {
	for _, notice := range notices[:min(len(notices), maxHeaderNotices)] {
		text := shorten(schema.OneLine(notice.String()), maxNoticeLetters)
		header.Add(noticeHeader, mime.BEncoding.Encode("utf-8", text))
	}
}

func write(w http.ResponseWriter, status int, mediaType string, body any) {
	w.Header().Set("Content-Type", mediaType)
	w.WriteHeader(status)
	_ = api.WriteJSON(w, body) // it fails only if the client has gone
}

// shorten drops the middle of a message that quotes a long value: its end says what to do.
func shorten(text string, maxLetters int) string {
	letters := []rune(text)
	if len(letters) <= maxLetters {
		return text
	}
	half := maxLetters / 2
	return string(letters[:half]) + "…" + string(letters[len(letters)-half:])
}
