package cli

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) pullRequestCommand() *cobra.Command {
	var options hooks.NewPullRequest
	var link string
	var unlink, status bool
	cmd := &cobra.Command{
		Use: "pr [TASK]", Short: "Open a task's pull request, or see how pull requests stand", Args: arguments(0, 1), ValidArgsFunction: completing(a.tasks()),
		Long: "Push a task's branch and open its pull request on GitHub, through gh. If one is open, only push.\n" +
			"With no TASK, ask GitHub about every task's pull request, and list them.",
		Example: "  kangentic pr k3f9 --draft\n  kangentic pr k3f9 --link 12\n  kangentic pr",
	}
	flags := cmd.Flags()
	flags.BoolVar(&options.Draft, "draft", false, "open it as a draft")
	flags.StringVar(&options.Title, "title", "", "its `TITLE`, instead of the task's")
	flags.StringVar(&options.Body, "body", "", "its `TEXT`, instead of the task's description")
	flags.BoolVar(&status, "status", false, "only ask how it stands, finding it by the task's branch if need be")
	flags.StringVar(&link, "link", "", "only link the one with this `NUMBER` or address")
	flags.BoolVar(&unlink, "unlink", false, "only take the link away; the pull request stays as it is")
	for _, opening := range []string{"draft", "title", "body"} {
		cmd.MarkFlagsMutuallyExclusive(opening, "status", "link", "unlink")
	}
	cmd.RunE = a.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
		linking := flags.Changed("link")
		if len(args) == 0 {
			if linking || unlink || options != (hooks.NewPullRequest{}) {
				return usagef("name the task, as in `kangentic pr k3f9`")
			}
			tasks, err := p.PullRequests(ctx)
			return a.showPullRequests(tasks, err)
		}
		var task hooks.Task
		pull, err := schema.ParsePullRequest(link)
		switch {
		case err != nil:
			return usageError{err}
		case linking && pull == "":
			return usagef("--link needs a pull request's number or address; --unlink takes a link away")
		case linking, unlink:
			task, err = p.LinkPullRequest(ctx, args[0], pull)
		case status:
			task, err = p.CheckPullRequest(ctx, args[0])
		default:
			return a.openPullRequest(ctx, p, args[0], options)
		}
		if err != nil {
			return err
		}
		return show(a, task, func() {
			line := pullRequestLine(&task)
			switch {
			case unlink:
				a.linef("%s is linked to no pull request now.", nameOf(task))
			case linking && task.PullRequestStatus == nil:
				a.linef("Linked %s to pull request %s.", nameOf(task), line)
			default:
				a.linef("%s", cmp.Or(line, task.ShortID+" has no pull request."))
			}
		})
	})
	return cmd
}

func (a *app) openPullRequest(ctx context.Context, p *hooks.Project, name string, options hooks.NewPullRequest) error {
	opened, err := p.OpenPullRequest(ctx, name, options)
	if err != nil {
		return err
	}
	if opened.PushedTo != "" {
		a.noticef("Pushed %s to %s.", opened.Branch, opened.PushedTo)
	}
	if !opened.Created {
		a.notice("Its pull request was open already, and keeps its title, text and state.")
	}
	return show(a, opened, func() { a.linef("%s", pullRequestLine(&opened.Task)) })
}

func (a *app) showPullRequests(tasks []hooks.Task, err error) error {
	if err != nil {
		return err
	}
	return show(a, tasks, func() {
		if len(tasks) == 0 {
			a.notice("No task has a pull request. `kangentic pr TASK` opens one.")
		}
		paint := newPainter()
		rows := make([][]string, len(tasks))
		for i, task := range tasks {
			badge := cmp.Or(paint.badge(task.PullRequestStatus), "#"+task.PullRequest.Number()+" not found")
			rows[i] = []string{paint.color(cyan, task.ShortID), schema.OneLine(task.Column), badge, schema.OneLine(task.Title)}
		}
		a.table(rows)
	})
}

// pullRequestLine is a task's link, after its badge if it has one.
func pullRequestLine(task *hooks.Task) string {
	if status := task.PullRequestStatus; status != nil {
		return status.Badge() + "  " + string(status.URL)
	}
	return string(task.PullRequest)
}

func (p painter) badge(status *hooks.PullRequestStatus) string {
	if status == nil || status.State != schema.PullRequestOpen {
		return p.faint(status.Badge())
	}
	colors := map[schema.Readiness]string{
		schema.MergeReady: green, schema.ChecksRunning: yellow, schema.ChecksQueued: yellow, schema.MergeBlocked: red, schema.MergeConflicting: red,
	}
	return p.color(colors[status.Readiness], status.Badge())
}
