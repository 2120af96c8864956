package schema

import (
	"net/url"
	"regexp"
	"strings"
)

// PullRequest is a pull request's web address, or only its number.
type PullRequest string

// ParsePullRequest reads one as people write it: a URL, 12 or #12. No text is none.
func ParsePullRequest(text string) (PullRequest, error) {
	pull := PullRequest(strings.TrimPrefix(strings.TrimSpace(text), "#"))
	if !pull.Valid() {
		return "", Invalid.Errorf("pullRequest", "%q is not a pull request; give its number or its https:// address",
			text)
	}
	return pull, nil
}

// Valid reports whether p is empty, a number, or a web address that holds no password.
func (p PullRequest) Valid() bool {
	if p.URL() == "" {
		return true
	}
	address, err := url.Parse(string(p))
	if err != nil {
		return false
	}
	isWeb := address.Scheme == "https" || address.Scheme == "http"
	return isWeb && address.Host != "" && address.User == nil && p.Number() != "" && !strings.Contains(string(p), " ")
}

// URL is empty if only the number is known.
func (p PullRequest) URL() string {
	if strings.Trim(string(p), "0123456789") == "" {
		return ""
	}
	return string(p)
}

// Number is the last part of the address that is only digits.
func (p PullRequest) Number() string {
	if p.URL() == "" {
		return strings.TrimLeft(string(p), "0")
	}
	lastNumberInPath := regexp.MustCompile(`^[^?#]*/([1-9]\d*)(?:[/?#]|$)`)
	if found := lastNumberInPath.FindStringSubmatch(string(p)); found != nil {
		return found[1]
	}
	return ""
}
