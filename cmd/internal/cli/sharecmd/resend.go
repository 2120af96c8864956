package sharecmd

import (
	"fmt"

	"kangentic/cmd/internal/cli/env"
	"kangentic/gitboard"
	"kangentic/hooks"
)

// resendQuestion asks before a sync sends again what a force-push dropped. A script has only the warning.
type resendQuestion struct{ e *env.Env }

func (q resendQuestion) AllowResend(dropped hooks.Dropped) error {
	if !q.e.CanAsk() {
		return nil
	}
	return q.e.Confirm(fmt.Sprintf("Send %s again?", gitboard.Count(dropped.Events, "change")))
}
