package sessioncmd

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"
)

// timeout is the flag that limits a wait. Zero is no limit.
type timeout struct{ limit time.Duration }

func (t *timeout) addTo(cmd *cobra.Command) {
	cmd.Flags().DurationVar(&t.limit, "timeout", 0, "give up after this long, such as 30s")
}

func (t *timeout) apply(ctx context.Context) (context.Context, context.CancelFunc) {
	if t.limit <= 0 {
		return ctx, func() {}
	}
	return context.WithTimeout(ctx, t.limit)
}

// explain says what had not happened yet, if err is the end of the time.
func (t *timeout) explain(err error, missed string) error {
	if errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("timed out after %s: %s; `kangentic show` says how it stands", t.limit, missed)
	}
	return err
}
