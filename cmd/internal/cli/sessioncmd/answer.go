package sessioncmd

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/cmd/internal/outcome"
	"kangentic/hooks"
	"kangentic/schema"
)

type answerOptions struct {
	prompt string
}

// NewAnswer returns `answer`.
func NewAnswer(e *env.Env) *cobra.Command {
	opts := &answerOptions{}
	permits := []schema.Permit{schema.PermitAllow, schema.PermitDeny}
	cmd := &cobra.Command{
		Use:   "answer TASK allow|deny",
		Short: "Allow or deny the command or plan that a task's agent asks about",
		Long: "Answer a permission prompt or a plan of Claude Code or Codex. `allow` holds for that one prompt. " +
			"With --prompt, the answer is refused unless that prompt is still the open one. " +
			"Without it, the open prompt is answered, and on a terminal `allow` first shows it and asks.",
		Example:           "  kangentic answer k3f9 allow\n  kangentic answer k3f9 deny --prompt 7hq2xm",
		Args:              usage.Args(2, 2),
		ValidArgsFunction: complete.Args(complete.Tasks(e), complete.OneOf(permits)),
		RunE:              e.Reading(opts.run),
	}
	cmd.Flags().StringVar(&opts.prompt, "prompt", "", "answer only the prompt with this `ID`, which show and status give")
	cmd.PreRunE = func(cmd *cobra.Command, args []string) error {
		if permit := schema.Permit(args[1]); permit != schema.PermitAllow && permit != schema.PermitDeny {
			return usage.Errorf("%q is not an answer; use allow or deny", permit)
		}
		if cmd.Flags().Changed("prompt") && opts.prompt == "" { // an unset variable must not mean any prompt
			return usage.Errorf("--prompt is empty; give the id that `kangentic show` prints")
		}
		return nil
	}
	return cmd
}

func (o *answerOptions) run(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	permit := schema.Permit(args[1])
	open, err := p.Attend().OpenPrompt(ctx, args[0])
	if err != nil {
		return err
	}
	id := schema.PromptID(o.prompt)
	if id == "" && open != nil {
		id = open.ID
		if err := confirmPrompt(e, open, permit); err != nil {
			return err
		}
	}
	task, err := p.Attend().AnswerPrompt(ctx, args[0], id, permit)
	if err != nil {
		return err
	}
	return e.Show(task, func() {
		e.Linef("%s the request of %s.", outcome.Permitted(permit), render.Name(task))
		if open != nil && open.ID == id {
			e.Linef("  %s", render.PromptExcerpt(open))
		}
		if permit == schema.PermitDeny {
			e.Sayf("`kangentic send %s TEXT` tells it what to do instead.", task.ShortID)
		}
	})
}

// confirmPrompt shows a person what they are about to allow, since it may not be what they last saw.
func confirmPrompt(e *env.Env, prompt *schema.Prompt, permit schema.Permit) error {
	if permit != schema.PermitAllow || !prompt.Answerable || e.Yes || !e.CanAsk() {
		return nil
	}
	e.Say(outcome.PromptHeading(prompt) + ":")
	for line := range strings.SplitSeq(outcome.PromptText(prompt), "\n") {
		e.Say("  " + line)
	}
	return e.Confirm("Allow it, this once?")
}
