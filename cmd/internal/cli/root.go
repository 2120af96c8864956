// Package cli is the command line. Commands parse, call an operation in hooks, and print.
package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"kangentic/gitboard/private"
	"kangentic/hooks"
	"kangentic/schema"
)

// The exit codes.
const (
	exitDone   = 0
	exitFailed = 1
	exitUsage  = 2
)

// app is one run of the program: the global flags and the output.
type app struct {
	dirs []string
	json bool
	yes  bool

	// out is flushed when a command ends, so that a slow reader never holds the board's lock.
	out *bufio.Writer
}

// failure is an error from a command that was used correctly. Every other error is wrong usage.
type failure struct{ error }

func (f failure) Unwrap() error { return f.error }

// usageError is wrong usage that a command finds for itself.
type usageError struct{ error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// Main runs the command in os.Args and returns its exit code.
func Main() int {
	a := &app{out: bufio.NewWriterSize(os.Stdout, 64<<10)}
	command, err := a.root(os.Args[1:]).ExecuteC()
	if flushErr := a.out.Flush(); err == nil && flushErr != nil {
		err = failure{flushErr}
	}
	if err == nil {
		return exitDone
	}
	message := schema.OneLine(strings.ReplaceAll(err.Error(), "\n", "; "))
	if _, set, clash := strings.Cut(message, "none of the others can be; "); clash { // cobra's words for flags that exclude each other
		message = "give only one of --" + strings.ReplaceAll(strings.TrimSuffix(set[1:], "] were all set"), " ", " and --")
	}
	if _, failed := errors.AsType[failure](err); failed {
		fmt.Fprintln(os.Stderr, "kangentic:", message)
		return exitFailed
	}
	fmt.Fprintf(os.Stderr, "kangentic: %s; see `%s --help`\n", message, command.CommandPath())
	return exitUsage
}

// root builds as much of the tree of commands as args need: all of it takes a tenth of a short command's time.
func (a *app) root(args []string) *cobra.Command {
	root := &cobra.Command{
		Use:   "kangentic",
		Short: "A kanban board that lives in git and runs a coding agent for each card",
		Long: "A kanban board that lives in git and runs a coding agent for each card.\n\n" +
			"Start with `kangentic demo`, or `kangentic init` in a repository. With no command, it\n" +
			"opens the live board. A TASK is the start of its id, its branch, or a unique part of its title.",
		Version: version(), SilenceErrors: true, SilenceUsage: true,
		PersistentPreRunE: func(*cobra.Command, []string) error { return a.enterDirs() },
	}
	asGroup(root).RunE = a.liveBoard
	root.SetFlagErrorFunc(func(_ *cobra.Command, err error) error {
		if strings.HasPrefix(err.Error(), "unknown shorthand") || strings.HasPrefix(err.Error(), "bad flag syntax") {
			return fmt.Errorf("%w (put `--` before text that starts with a hyphen)", err)
		}
		return err
	})
	root.Example = "  kangentic demo\n  kangentic -C ~/src/app board"
	flags := root.PersistentFlags()
	flags.StringArrayVarP(&a.dirs, "directory", "C", nil, "run as if started in `DIR`")
	flags.BoolVar(&a.json, "json", false, "print data as JSON")
	flags.BoolVarP(&a.yes, "yes", "y", false, "answer yes to any question")
	cobra.EnableCommandSorting = false
	root.AddCommand(a.internalCommand())
	for _, group := range a.groups() {
		if len(args) > 0 && slices.ContainsFunc(root.Commands(), func(c *cobra.Command) bool { return c.Name() == args[0] }) {
			return root
		}
		root.AddGroup(&cobra.Group{ID: group.title, Title: group.title + ":"})
		for _, command := range group.build() {
			command.GroupID = group.title
			root.AddCommand(command)
		}
	}
	root.InitDefaultCompletionCmd()
	if completion, _, err := root.Find([]string{"completion"}); err == nil {
		describeCompletion(asGroup(completion))
	}
	return root
}

// Commands is the tree of commands, for the tool that writes the manual.
func Commands() *cobra.Command { return (&app{}).root(nil) }

// asGroup makes a command that only holds others print its help, and refuse an unknown one as wrong usage.
func asGroup(group *cobra.Command) *cobra.Command {
	group.Args = func(cmd *cobra.Command, args []string) error {
		if len(args) == 0 {
			return nil
		}
		var names []string
		for _, command := range cmd.Commands() {
			if command.IsAvailableCommand() {
				names = append(names, command.Name())
			}
		}
		if nearest := schema.Nearest(args[0], names); len(nearest) > 0 {
			return fmt.Errorf("unknown command %q (did you mean %s?)", args[0], strings.Join(nearest, " or "))
		}
		return fmt.Errorf("unknown command %q", args[0])
	}
	group.RunE = func(cmd *cobra.Command, _ []string) error { return cmd.Help() }
	return group
}

// arguments checks the number of arguments, and names them in its error as the command's Use does.
func arguments(least, most int) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		usage := cmd.Parent().CommandPath() + " " + cmd.Use
		switch {
		case len(args) < least:
			return fmt.Errorf("too few arguments for `%s`", usage)
		case len(args) > most:
			return fmt.Errorf("too many arguments for `%s` (put quotes around text that has spaces)", usage)
		}
		return nil
	}
}

func (a *app) enterDirs() error {
	for _, dir := range a.dirs {
		if err := os.Chdir(dir); dir != "" && err != nil {
			return failure{fmt.Errorf("-C: %w", err)}
		}
	}
	a.dirs = nil
	return nil
}

type runFunc = func(*cobra.Command, []string) error

// run marks a command's errors as failures, and lets it clean up after a first interrupt.
func run(body func(ctx context.Context, args []string) error) runFunc {
	return func(cmd *cobra.Command, args []string) error {
		delayFirstCollection()
		ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
		context.AfterFunc(ctx, stop) // a second one ends the process
		err := body(ctx, args)
		if _, wrongUsage := errors.AsType[usageError](err); err == nil || wrongUsage {
			return err
		}
		if errors.Is(err, context.Canceled) {
			err = errors.New("interrupted")
		}
		return failure{private.Explain(err)}
	}
}

// delayFirstCollection lets most commands end before the garbage collector has run. One that goes on gets the usual pace back.
func delayFirstCollection() {
	usual := debug.SetGCPercent(600)
	runtime.AddCleanup(new([64]byte), func(percent int) { debug.SetGCPercent(percent) }, usual)
}

type projectFunc func(ctx context.Context, p *hooks.Project, args []string) error

// reading and writing open the board for a command.
func (a *app) reading(body projectFunc) runFunc { return a.withProject(false, body) }
func (a *app) writing(body projectFunc) runFunc { return a.withProject(true, body) }

func (a *app) withProject(writes bool, body projectFunc) runFunc {
	return a.opening(writes, func(ctx context.Context, p *hooks.Project, args []string) error {
		p.MentionLayout()
		return body(ctx, p, args)
	})
}

// opening is for the commands that have their own say about the layout.
func (a *app) opening(writes bool, body projectFunc) runFunc {
	return run(func(ctx context.Context, args []string) error {
		p, err := hooks.Open(ctx, hooks.Options{Dir: ".", Notify: a.notice, Writes: writes, Progress: newProgress()})
		if err != nil {
			return err
		}
		defer p.Close()
		return body(ctx, p, args)
	})
}
