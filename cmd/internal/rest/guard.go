package rest

import (
	"crypto/subtle"
	"net/http"
	"net/url"
	"strings"

	"kangentic/schema"
)

const (
	tokenHeader = "X-Kangentic-Token"
	agentHeader = "X-Agent-Id"

	// maxBodyBytes has room for the longest text with every character escaped.
	maxBodyBytes  = 8 * schema.MaxTextBytes
	maxAgentBytes = 60
)

// guarded keeps out web pages, and the machine's other users.
func guarded(token string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		if refusal := admit(r, token); refusal != nil {
			fail(w, refusal)
			return
		}
		r.Body = http.MaxBytesReader(w, r.Body, maxBodyBytes)
		next.ServeHTTP(w, r)
	})
}

func admit(r *http.Request, token string) *problem {
	origin := r.Header.Get("Origin")
	agents := r.Header.Values(agentHeader)
	switch {
	case !isLoopback(r.Host):
		return problemf(http.StatusForbidden, "Host", "the Host header must name 127.0.0.1 or localhost")
	case origin != "" && origin != "http://"+r.Host:
		return problemf(http.StatusForbidden, "Origin", "pages from another origin may not use this server; send no Origin header")
	case !holdsToken(r, token):
		return problemf(http.StatusUnauthorized, "Authorization", "send the token that `kangentic serve` printed, as `Authorization: Bearer TOKEN`")
	case len(agents) > 1 || len(agents) == 1 && !isAgentName(agents[0]): // an unset variable must not make an agent a person
		return problemf(http.StatusBadRequest, agentHeader, "%s must be one name of 1 to %d ASCII characters", agentHeader, maxAgentBytes)
	case r.ContentLength > maxBodyBytes:
		return errBodyTooLarge()
	}
	return nil
}

// isLoopback refuses a name that a page has pointed at this machine. Any port will do, since a tunnel has its own.
func isLoopback(host string) bool {
	name := (&url.URL{Host: host}).Hostname()
	return name == "127.0.0.1" || name == "::1" || strings.EqualFold(name, "localhost")
}

func holdsToken(r *http.Request, token string) bool {
	matches := func(given string) bool { return subtle.ConstantTimeCompare([]byte(given), []byte(token)) == 1 }
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && matches(strings.TrimSpace(bearer)) || matches(r.Header.Get(tokenHeader))
}

func isAgentName(name string) bool {
	return name != "" && len(name) <= maxAgentBytes && schema.IsPrintableASCII(name)
}

func agentOf(r *http.Request) schema.AgentName { return schema.AgentName(r.Header.Get(agentHeader)) }

func errBodyTooLarge() *problem {
	return problemf(http.StatusRequestEntityTooLarge, "body", "the body is over the limit of %d MiB; shorten it", maxBodyBytes>>20)
}
