package layoutcmd

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/cmd/internal/cli/complete"
	"kangentic/cmd/internal/cli/env"
	"kangentic/cmd/internal/cli/render"
	"kangentic/cmd/internal/cli/usage"
	"kangentic/hooks"
	"kangentic/schema"
)

const needsApproval = "waits for `kangentic apply`"

// noun builds the commands for one kind of entry in kangentic.json.
type noun[T any] struct {
	env    *env.Env
	name   string
	nameOf func(T) string
	// within are the arguments that come before an entry's name.
	within []operand
	// names lists the entries.
	names lister
	// siblings lists the entries that one can be put beside.
	siblings lister
	// place receives --before and --after.
	place *schema.Place
}

// lister returns the names that can follow the arguments given so far.
type lister func(p *hooks.Project, args []string) []string

// operand is an argument. One with no choices is free text.
type operand struct {
	name     string
	question string
	choices  lister
}

// verb is a command that changes one entry.
type verb[T any] struct {
	use     string
	aliases []string
	short   string
	long    string
	// example is what follows the command's name.
	example string
	// done starts the line that reports the change.
	done     string
	operands []operand
	options  []*option
	// ask, if it is set, asks for the flags that the command line left out.
	ask func(*form) error
	run func(ctx context.Context, p *hooks.Project, args []string) (T, error)
}

// listing is the command that prints the entries.
type listing[T any] struct {
	entries func(p *hooks.Project, args []string) ([]T, error)
	cells   func(T) []string
}

func namesOf[T any](entries []T, name func(T) string) []string {
	var names []string
	for _, entry := range entries {
		names = append(names, name(entry))
	}
	return names
}

// group makes the noun's command, which lists when it stands alone.
func (n noun[T]) group(short string, list listing[T]) *cobra.Command {
	listCommand := n.list(list)
	group := usage.Group(&cobra.Command{
		Use:     n.name,
		Aliases: []string{n.name + "s"},
		Short:   short,
		Example: "  kangentic " + n.name,
	})
	group.RunE = listCommand.RunE
	group.AddCommand(listCommand)
	return group
}

func (n noun[T]) list(list listing[T]) *cobra.Command {
	use := "list"
	for _, operand := range n.within {
		use += " [" + operand.name + "]"
	}
	run := func(_ context.Context, _ *env.Env, p *hooks.Project, args []string) error {
		return n.runList(p, list, args)
	}
	return &cobra.Command{
		Use:               use,
		Aliases:           []string{"ls"},
		Short:             "List the " + n.name + "s in force",
		Example:           "  kangentic " + n.name + " list --json",
		Args:              usage.Args(0, len(n.within)),
		ValidArgsFunction: completeOperands(n.env, n.within),
		RunE:              n.env.Reading(run),
	}
}

func (n noun[T]) runList(p *hooks.Project, list listing[T], args []string) error {
	entries, err := list.entries(p, args)
	if err != nil {
		return err
	}
	return n.env.Show(entries, func() {
		if len(entries) == 0 {
			n.env.Sayf("There are no %ss; `kangentic %[1]s add` makes one.", n.name)
		}
		var rows [][]string
		for _, entry := range entries {
			rows = append(rows, render.OneLineEach(list.cells(entry)...))
		}
		render.Table(n.env, rows)
	})
}

// existing is the argument that names an entry.
func (n noun[T]) existing() operand {
	return operand{name: strings.ToUpper(n.name), question: "Which " + n.name + "?", choices: n.names}
}

func (n noun[T]) withArticle() string {
	if strings.HasPrefix(n.name, "a") {
		return "an " + n.name
	}
	return "a " + n.name
}

func (n noun[T]) add(v verb[T]) *cobra.Command {
	v.use = "add"
	v.short = "Add " + n.withArticle()
	v.done = "Added"
	v.operands = []operand{{name: "NAME", question: "The new " + n.name + "'s name"}}
	cmd := n.command(v)
	n.addPlaceFlags(cmd)
	return cmd
}

func (n noun[T]) edit(v verb[T]) *cobra.Command {
	v.use = "edit"
	v.short = "Change " + n.withArticle()
	v.long = cmp.Or(v.long, v.short+". A flag with an empty value unsets its key.")
	v.done = "Changed"
	v.operands = []operand{n.existing()}
	if v.ask == nil {
		v.ask = func(f *form) error { return f.requireChange() }
	}
	return n.command(v)
}

func (n noun[T]) remove(v verb[T]) *cobra.Command {
	v.use = "remove"
	v.aliases = []string{"rm"}
	v.short = "Remove " + n.withArticle()
	v.done = "Removed"
	v.operands = []operand{n.existing()}
	return n.command(v)
}

func (n noun[T]) reorder(v verb[T]) *cobra.Command {
	v.use = "reorder"
	v.aliases = []string{"move"}
	v.short = "Put " + n.withArticle() + " before or after another"
	v.done = "Moved"
	v.operands = []operand{n.existing()}
	v.ask = n.askForPlace
	cmd := n.command(v)
	n.addPlaceFlags(cmd)
	return cmd
}

func (n noun[T]) askForPlace(f *form) error {
	moved := f.args[len(n.within)]
	isMoved := func(name string) bool { return strings.EqualFold(name, moved) }
	others := slices.DeleteFunc(n.siblings(f.project, f.args), isMoved)
	return f.requirePlace(n.place, others)
}

func (n noun[T]) addPlaceFlags(cmd *cobra.Command) {
	for _, side := range []string{"before", "after"} {
		setPlace := func(name string) error {
			*n.place = schema.Place{Anchor: name, After: side == "after" && name != ""}
			return nil
		}
		help := "put it " + side + " this `" + strings.ToUpper(n.name) + "`"
		flag := &option{flag: side, help: help, suggest: n.names, parse: setPlace}
		flag.addTo(n.env, cmd)
	}
	usage.Exclusive(cmd, "before", "after")
}

func (n noun[T]) command(v verb[T]) *cobra.Command {
	v.operands = slices.Concat(n.within, v.operands)
	use := v.use
	for _, operand := range v.operands {
		use += " " + operand.name
	}
	run := func(ctx context.Context, _ *env.Env, p *hooks.Project, args []string) error {
		return n.runVerb(ctx, p, v, args)
	}
	cmd := &cobra.Command{
		Use:               use,
		Aliases:           v.aliases,
		Short:             v.short,
		Long:              v.long,
		Example:           "  kangentic " + n.name + " " + v.use + " " + v.example,
		Args:              usage.Args(len(v.operands), len(v.operands)),
		ValidArgsFunction: completeOperands(n.env, v.operands),
		RunE:              n.env.Writing(run),
	}
	if n.env.CanAsk() { // the form asks for the arguments that are missing
		cmd.Args = usage.Args(0, len(v.operands))
	}
	cmd.Flags().SortFlags = false
	for _, option := range v.options {
		option.addTo(n.env, cmd)
	}
	return cmd
}

func (n noun[T]) runVerb(ctx context.Context, p *hooks.Project, v verb[T], args []string) error {
	f := &form{ctx: ctx, env: n.env, project: p, args: args, options: v.options}
	if err := f.askForOperands(v.operands); err != nil {
		return err
	}
	if v.ask != nil {
		if err := v.ask(f); err != nil {
			return err
		}
	}
	entry, err := v.run(ctx, p, f.args)
	if err != nil {
		return err
	}
	return n.env.Show(entry, func() { n.env.Linef("%s %s %q.", v.done, n.name, n.nameOf(entry)) })
}

func completeOperands(e *env.Env, operands []operand) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		next := len(args)
		if next >= len(operands) || operands[next].choices == nil {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete.Offer(cmd, completeNames(e, operands[next].choices, args), typed)
	}
}

func completeNames(e *env.Env, names lister, args []string) complete.Completer {
	return complete.FromProject(e, func(_ context.Context, p *hooks.Project, _ string) []string {
		return render.OneLineEach(names(p, args)...)
	})
}
