package automation

import (
	"cmp"
	"context"
	"encoding/json"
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
	body := ""
	if row.Method != http.MethodGet {
		body = cmp.Or(o.Variables.JSON(row.Body), defaultPayload(o))
		for name, value := range row.Headers {
			if kind, _, _ := mime.ParseMediaType(value); strings.EqualFold(name, "Content-Type") && kind == "application/x-www-form-urlencoded" {
				body = o.Variables.URL(row.Body)
			}
		}
	}
	for attempt, wait := 1, firstRetryWait; ; attempt, wait = attempt+1, 2*wait {
		request, err := http.NewRequestWithContext(ctx, cmp.Or(row.Method, http.MethodPost), address, strings.NewReader(body))
		if err != nil || request.URL.Scheme != "http" && request.URL.Scheme != "https" {
			return "", errors.New("its url is not an http or https address")
		}
		request.Header = http.Header{
			"Content-Type": {"application/json"}, "Idempotency-Key": {string(run)}, "User-Agent": {"kangentic"},
			"X-Kangentic-Event": {"automation." + o.Variables["trigger"]},
		}
		for name, value := range row.Headers {
			request.Header.Set(name, value)
		}
		outcome, retryAfter, err := send(request, wait)
		if attempt > 1 {
			outcome += fmt.Sprintf(" at attempt %d", attempt)
		}
		if err == nil {
			return outcome, nil
		}
		if retryAfter < 0 || attempt == webhookAttempts {
			return "", errors.New(outcome)
		}
		select {
		case <-time.After(retryAfter):
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
	}
}

var errUnsuccessful = errors.New("unsuccessful")

// send returns a negative retryAfter where trying again would not help, or might repeat what has been done.
func send(request *http.Request, usualWait time.Duration) (outcome string, retryAfter time.Duration, err error) {
	response, err := (&http.Client{Timeout: webhookLimit}).Do(request)
	if failure, ok := errors.AsType[*url.Error](err); ok {
		if failure.Timeout() {
			usualWait = -1
		}
		return failure.Err.Error(), usualWait, err // without the address, which often holds a secret
	}
	_ = response.Body.Close()
	status := response.StatusCode
	switch {
	case status/100 == 2:
		return response.Status, 0, nil
	case status != http.StatusRequestTimeout && status != http.StatusTooManyRequests && status < 500:
		return response.Status, -1, errUnsuccessful
	}
	if seconds, err := strconv.ParseUint(response.Header.Get("Retry-After"), 10, 16); err == nil {
		usualWait = min(time.Duration(seconds)*time.Second, webhookLimit)
	}
	return response.Status, usualWait, errUnsuccessful
}

// defaultPayload has the desktop app's shape, so that one receiver serves both.
func defaultPayload(o Occasion) string {
	orNull := func(name schema.Variable) *string {
		if value := o.Variables[name]; value != "" {
			return &value
		}
		return nil
	}
	type task struct {
		ID          schema.TaskID  `json:"id"`
		Number      *int           `json:"number"`
		Title       string         `json:"title"`
		Labels      []schema.Label `json:"labels"`
		Branch      *string        `json:"branch"`
		PRURL       *string        `json:"prUrl"`
		PRNumber    *json.Number   `json:"prNumber"`
		PRState     *string        `json:"prState"`
		ExternalURL *string        `json:"externalUrl"`
	}
	type project struct {
		ID   string `json:"id"`
		Name string `json:"name"`
	}
	payload, _ := json.Marshal(struct { // text and lists of it always marshal
		Event      string  `json:"event"`
		Trigger    string  `json:"trigger"`
		Column     string  `json:"column"`
		FromColumn *string `json:"fromColumn"`
		ToColumn   *string `json:"toColumn"`
		Task       task    `json:"task"`
		Project    project `json:"project"`
	}{
		"automation." + o.Variables["trigger"], o.Variables["trigger"], o.Variables["column"], orNull("fromColumn"), orNull("toColumn"),
		task{
			ID: o.Card.ID, Title: o.Card.Title, Labels: append([]schema.Label{}, o.Card.Labels...), Branch: orNull("branchName"),
			PRURL: orNull("prUrl"), PRNumber: (*json.Number)(orNull("prNumber")), PRState: orNull("prState"),
		},
		project{o.Variables["projectName"], o.Variables["projectName"]},
	})
	return string(payload)
}
