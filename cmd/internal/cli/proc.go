package cli

import (
	"context"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"kangentic/hooks"
	"kangentic/schema"
)

func (a *app) procCommand() *cobra.Command {
	cmd := asGroup(&cobra.Command{
		Use: "proc", Short: "Run a dev server or a watcher for a task",
		Long: "Run a command in the background of a task's worktree. It outlives the task's agent,\n" +
			"and is stopped before the worktree is removed. NAME may be left out if the task has only one.",
		Example: "  kangentic proc start k3f9 -- npm run dev",
	})
	cmd.AddCommand(a.procStartCommand(), a.procListCommand(), a.procLogsCommand(), a.procStopCommand(), a.procRestartCommand())
	return cmd
}

func processName(args []string) hooks.ProcessName { return hooks.ProcessName(append(args, "")[1]) }

func readyTimeout(cmd *cobra.Command, timeout *time.Duration) {
	cmd.Flags().DurationVar(timeout, "timeout", time.Minute, "stop it if it is not ready after this long; 0 waits for ever")
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if *timeout < 0 {
			return usagef("--timeout cannot be negative")
		}
		return nil
	}
}

func (a *app) procStartCommand() *cobra.Command {
	var process hooks.NewProcess
	var timeout time.Duration
	cmd := &cobra.Command{
		Use: "start TASK -- COMMAND...", Short: "Start a process in a task's worktree, and wait until it is ready",
		Example: "  kangentic proc start k3f9 --name web --ready-port 5173 -- npm run dev\n" +
			"  kangentic proc start k3f9 --ready-pattern 'Watching for' -- npx tsc --watch",
		ValidArgsFunction: completing(a.tasks()),
		Args: func(cmd *cobra.Command, args []string) error {
			if cmd.ArgsLenAtDash() != 1 || len(args) < 2 {
				return usagef("give one TASK, then `--`, then the command")
			}
			if cmd.Flags().Changed("ready-port") && process.ReadyPort == 0 {
				return usagef("--ready-port cannot be 0; for a server that picks its own port, use --ready-pattern")
			}
			return nil
		},
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			process.Command = args[1:]
			return a.showProcess(p.StartProcess(ctx, args[0], process, timeout))
		}),
	}
	flags := cmd.Flags()
	flags.StringVar((*string)(&process.Name), "name", "", "call it `NAME`, and not after its program")
	flags.StringVar(&process.ReadyPattern, "ready-pattern", "", "it is ready when a line of its output matches `REGEXP`")
	flags.IntVar(&process.ReadyPort, "ready-port", 0, "it is ready when `PORT` takes connections on this machine")
	cmd.MarkFlagsMutuallyExclusive("ready-pattern", "ready-port")
	readyTimeout(cmd, &timeout)
	return cmd
}

func (a *app) procRestartCommand() *cobra.Command {
	var timeout time.Duration
	cmd := &cobra.Command{
		Use: "restart TASK [NAME]", Short: "Start a process again with the same command", Args: arguments(1, 2),
		Example: "  kangentic proc restart k3f9 web", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			return a.showProcess(p.RestartProcess(ctx, args[0], processName(args), timeout))
		}),
	}
	readyTimeout(cmd, &timeout)
	return cmd
}

func (a *app) procStopCommand() *cobra.Command {
	return &cobra.Command{
		Use: "stop TASK [NAME]", Short: "Stop a process and all that it started", Args: arguments(1, 2),
		Example: "  kangentic proc stop k3f9 web", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			return a.showProcess(p.StopProcess(ctx, args[0], processName(args)))
		}),
	}
}

func (a *app) procListCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list [TASK]", Short: "List processes with their state, port and run time", Args: arguments(0, 1),
		Example: "  kangentic proc list", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			processes, err := p.Processes(ctx, append(args, "")[0])
			if err != nil {
				return err
			}
			return show(a, processes, func() {
				if len(processes) == 0 {
					a.notice("No background processes. `kangentic proc start TASK -- COMMAND` starts one.")
				}
				a.printProcesses(processes...)
			})
		}),
	}
}

func (a *app) procLogsCommand() *cobra.Command {
	var limit int
	cmd := &cobra.Command{
		Use: "logs TASK [NAME]", Short: "Print what a process has printed", Args: arguments(1, 2),
		Example: "  kangentic proc logs k3f9 web -n 50", ValidArgsFunction: completing(a.tasks()),
		RunE: a.reading(func(ctx context.Context, p *hooks.Project, args []string) error {
			log, err := p.ProcessLog(ctx, args[0], processName(args), limit)
			if err != nil {
				return err
			}
			return show(a, log, func() {
				for _, line := range log.Lines {
					a.block("", line)
				}
			})
		}),
	}
	cmd.Flags().IntVarP(&limit, "limit", "n", 0, "only the last `N` lines")
	return cmd
}

func (a *app) showProcess(process hooks.Process, err error) error {
	if err != nil {
		return err
	}
	return show(a, process, func() { a.printProcesses(process) })
}

func (a *app) printProcesses(processes ...hooks.Process) {
	var rows [][]string
	for _, p := range processes {
		state := string(p.State)
		port := ""
		if p.Reason != "" && p.State != hooks.ProcessExited {
			state += " (" + p.Reason + ")"
		}
		if p.Port != 0 {
			port = "port " + strconv.Itoa(p.Port)
		}
		row := []string{p.ShortID, string(p.Name), state, port, fmt.Sprint(time.Duration(p.Seconds) * time.Second), commandLine(p.Command)}
		for i := range row {
			row[i] = schema.OneLine(row[i])
		}
		rows = append(rows, row)
	}
	a.table(rows)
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
