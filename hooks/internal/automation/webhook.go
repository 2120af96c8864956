package automation

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"mime"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"kangentic/schema"
)

const (
	webhookLimit    = 30 * time.Second // for each attempt, and for a wait between two
	webhookAttempts = 3
	firstRetryWait  = 500 * time.Millisecond
)

// CallWebhook sends a row's request, and says how it went. Every attempt carries
// the run's id as its Idempotency-Key, so that a receiver can drop repeats.
func CallWebhook(ctx context.Context, row schema.Automation, run RunID, o Occasion) (outcome string, err error) {
	address := strings.TrimSpace(o.Variables.URL(row.URL))
	if address == "" {
		return "it has no url", nil
	}
	body := webhookBody(row, o)
	usualWait := firstRetryWait
	for attempt := 1; ; attempt++ {
		request, err := newRequest(ctx, row.Method, address, body)
		if err != nil {
			return "", err
		}
		request.Header = webhookHeader(row, run, o)
		result := send(request, usualWait)
		if attempt > 1 {
			result.outcome += fmt.Sprintf(" at attempt %d", attempt)
		}
		if result.succeeded {
			return result.outcome, nil
		}
		if !result.mayRetry || attempt == webhookAttempts {
			return "", errors.New(result.outcome)
		}
		select {
		case <-time.After(result.retryAfter):
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
		usualWait *= 2
	}
}

func webhookBody(row schema.Automation, o Occasion) string {
	if row.Method == http.MethodGet {
		return ""
	}
	if sendsForm(row) {
		return o.Variables.URL(row.Body)
	}
	return cmp.Or(o.Variables.JSON(row.Body), defaultPayload(o))
}

func sendsForm(row schema.Automation) bool {
	for name, value := range row.Headers {
		mediaType, _, _ := mime.ParseMediaType(value)
		if strings.EqualFold(name, "Content-Type") && mediaType == "application/x-www-form-urlencoded" {
			return true
		}
	}
	return false
}

func webhookHeader(row schema.Automation, run RunID, o Occasion) http.Header {
	header := http.Header{
		"Content-Type":      {"application/json"},
		"Idempotency-Key":   {string(run)},
		"User-Agent":        {"kangentic"},
		"X-Kangentic-Event": {eventName(o)},
	}
	for name, value := range row.Headers {
		header.Set(name, value)
	}
	return header
}

// errNotHTTP leaves out the address, which often holds a secret.
var errNotHTTP = errors.New("its url is not an http or https address")

func newRequest(ctx context.Context, method, address, body string) (*http.Request, error) {
	request, err := http.NewRequestWithContext(ctx, cmp.Or(method, http.MethodPost), address, strings.NewReader(body))
	if err != nil {
		return nil, errNotHTTP
	}
	if request.URL.Scheme != "http" && request.URL.Scheme != "https" {
		return nil, errNotHTTP
	}
	return request, nil
}

// attemptResult is how one request went.
type attemptResult struct {
	outcome   string
	succeeded bool
	// mayRetry is false where trying again would not help, or might repeat what has been done.
	mayRetry   bool
	retryAfter time.Duration
}

func send(request *http.Request, usualWait time.Duration) attemptResult {
	client := http.Client{Timeout: webhookLimit}
	response, err := client.Do(request)
	// Every error of Do has this type. The error inside it is without the address, which often holds a secret.
	if failure, failed := errors.AsType[*url.Error](err); failed {
		return attemptResult{outcome: failure.Err.Error(), mayRetry: !failure.Timeout(), retryAfter: usualWait}
	}
	_ = response.Body.Close()

	status := response.StatusCode
	result := attemptResult{
		outcome:    response.Status,
		succeeded:  status >= 200 && status < 300,
		mayRetry:   status == http.StatusRequestTimeout || status == http.StatusTooManyRequests || status >= 500,
		retryAfter: usualWait,
	}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil {
		result.retryAfter = min(time.Duration(seconds)*time.Second, webhookLimit)
	}
	return result
}
