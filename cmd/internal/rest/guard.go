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
	switch {
	case !isLoopback(r.Host):
		return refusef(schema.ErrorForbidden, "Host", "the Host header must name 127.0.0.1 or localhost")
	case origin != "" && origin != "http://"+r.Host:
		return refusef(schema.ErrorForbidden, "Origin",
			"pages from another origin may not use this server; send no Origin header")
	case !holdsToken(r, token):
		refusal := refusef(schema.ErrorForbidden, "Authorization",
			"send the token that `kangentic serve` printed, as `Authorization: Bearer TOKEN`")
		return refusal.withStatus(http.StatusUnauthorized)
	case !isValidAgentHeader(r.Header.Values(agentHeader)):
		return malformedf(agentHeader, "%s must be one name of 1 to %d ASCII characters", agentHeader, maxAgentBytes)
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
	if matches(r.Header.Get(tokenHeader)) {
		return true
	}
	scheme, bearer, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && matches(strings.TrimSpace(bearer))
}

// isValidAgentHeader refuses an empty name, so that an unset variable cannot make an agent a person.
func isValidAgentHeader(values []string) bool {
	if len(values) == 0 {
		return true
	}
	name := values[0]
	return len(values) == 1 && name != "" && len(name) <= maxAgentBytes && schema.IsPrintableASCII(name)
}

func agentOf(r *http.Request) schema.AgentName { return schema.AgentName(r.Header.Get(agentHeader)) }

func errBodyTooLarge() *problem {
	refusal := invalidf("body", "the body is over the limit of %d MiB; shorten it", maxBodyBytes>>20)
	return refusal.withStatus(http.StatusRequestEntityTooLarge)
}
