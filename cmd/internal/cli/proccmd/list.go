package proccmd

import (
	"context"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
)

func newList(e *env.Env) *cobra.Command {
	return &cobra.Command{
		Use:               "list [TASK]",
		Short:             "List processes with their state, port and run time",
		Example:           "  kangentic proc list",
		Args:              usage.Args(0, 1),
		ValidArgsFunction: complete.TaskArg(e),
		RunE:              e.Reading(runList),
	}
}

func runList(ctx context.Context, e *env.Env, p *hooks.Project, args []string) error {
	processes, err := p.Processes(ctx, usage.Optional(args, 0))
	if err != nil {
		return err
	}
	return e.Show(processes, func() {
		if len(processes) == 0 {
			e.Say("No background processes. `kangentic proc start TASK -- COMMAND` starts one.")
		}
		printProcesses(e, processes...)
	})
}

func showProcess(e *env.Env, process hooks.Process) error {
	return e.Show(process, func() { printProcesses(e, process) })
}

func printProcesses(e *env.Env, processes ...hooks.Process) {
	var rows [][]string
	for _, process := range processes {
		state := string(process.State)
		if process.Reason != "" && process.State != hooks.ProcessExited {
			state += " (" + process.Reason + ")"
		}
		port := ""
		if process.Port != 0 {
			port = "port " + strconv.Itoa(process.Port)
		}
		runTime := time.Duration(process.Seconds) * time.Second
		command := commandLine(process.Command)
		row := render.OneLineEach(process.ShortID, string(process.Name), state, port, runTime.String(), command)
		rows = append(rows, row)
	}
	render.Table(e, rows)
}

// commandLine shows where each argument ends.
func commandLine(argv []string) string {
	words := make([]string, len(argv))
	for i, arg := range argv {
		words[i] = arg
		if arg == "" || strings.ContainsAny(arg, " \t\n") {
			words[i] = strconv.Quote(arg)
		}
	}
	return strings.Join(words, " ")
}
