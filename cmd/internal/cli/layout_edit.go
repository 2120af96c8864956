package cli

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"kangentic/hooks"
	"kangentic/schema"
)

const needsApproval = "waits for `kangentic apply`"

func (a *app) layoutEditCommands() []*cobra.Command {
	automation := a.automationCommand()
	runs := a.runsCommand()
	runs.Example = "  kangentic automation runs k3f9"
	automation.AddCommand(a.automationRunCommand(), runs)
	return []*cobra.Command{a.columnCommand(), automation, a.profileCommand(), a.shortcutCommand()}
}

// layoutNoun builds the commands for one kind of entry in kangentic.json.
type layoutNoun[T any] struct {
	*app
	name     string
	describe func(T) string
	// within are the arguments that come before an entry's name.
	within []operand
	among  lister
	// siblings narrows among to the entries that one can be put beside.
	siblings lister
	// place receives --before and --after.
	place *schema.Place
}

// operand is an argument. One with no among is free text.
type operand struct {
	name, question string
	among          lister
}

// layoutVerb is a command that changes one entry.
type layoutVerb[T any] struct {
	use, short, long, example string
	aliases                   []string
	done                      string // starts the line that reports it
	operands                  []operand
	options                   []*option
	ask                       func(*layoutForm) error
	do                        func(ctx context.Context, p *hooks.Project, args []string) (T, error)
}

func namesOf[T any](entries []T, name func(T) string) (names []string) {
	for _, entry := range entries {
		names = append(names, name(entry))
	}
	return names
}

func (a *app) listing(names lister, args []string) completer {
	return a.fromProject(func(_ context.Context, p *hooks.Project, _ string) []string {
		return namesOf(names(p, args), schema.OneLine)
	})
}

// group makes the noun's command, which lists when it stands alone.
func (n layoutNoun[T]) group(short string, list *cobra.Command, others ...*cobra.Command) *cobra.Command {
	group := asGroup(&cobra.Command{Use: n.name, Aliases: []string{n.name + "s"}, Short: short, Example: "  kangentic " + n.name})
	group.RunE = list.RunE
	group.AddCommand(append([]*cobra.Command{list}, others...)...)
	return group
}

func (n layoutNoun[T]) list(operands string, entries func(*hooks.Project, []string) ([]T, error), cells func(T) []string) *cobra.Command {
	return &cobra.Command{
		Use: "list" + operands, Aliases: []string{"ls"}, Short: "List the " + n.name + "s in force", Args: arguments(0, len(n.within)),
		Example: "  kangentic " + n.name + " list --json", ValidArgsFunction: n.completeOperands(n.within),
		RunE: n.reading(func(_ context.Context, p *hooks.Project, args []string) error {
			found, err := entries(p, args)
			if err != nil {
				return err
			}
			return show(n.app, found, func() {
				var rows [][]string
				for _, entry := range found {
					rows = append(rows, namesOf(cells(entry), schema.OneLine))
				}
				n.table(rows)
				if len(rows) == 0 {
					n.noticef("There are no %ss; `kangentic %[1]s add` makes one.", n.name)
				}
			})
		}),
	}
}

func (n layoutNoun[T]) existing() operand {
	return operand{strings.ToUpper(n.name), "Which " + n.name + "?", n.among}
}

// one is the noun with its article.
func (n layoutNoun[T]) one() string {
	if strings.HasPrefix(n.name, "a") {
		return "an " + n.name
	}
	return "a " + n.name
}

func (n layoutNoun[T]) add(v layoutVerb[T]) *cobra.Command {
	v.use = "add"
	v.short = "Add " + n.one()
	v.done = "Added"
	v.operands = []operand{{name: "NAME", question: "The new " + n.name + "'s name"}}
	return n.placing(v)
}

func (n layoutNoun[T]) edit(v layoutVerb[T]) *cobra.Command {
	v.use = "edit"
	v.short = "Change " + n.one()
	v.done = "Changed"
	v.operands = []operand{n.existing()}
	v.long = cmp.Or(v.long, v.short+". A flag with an empty value unsets its key.")
	if v.ask == nil {
		v.ask = func(f *layoutForm) error { return f.requireChange() }
	}
	return n.command(v)
}

func (n layoutNoun[T]) remove(v layoutVerb[T]) *cobra.Command {
	v.use = "remove"
	v.aliases = []string{"rm"}
	v.short = "Remove " + n.one()
	v.done = "Removed"
	v.operands = []operand{n.existing()}
	return n.command(v)
}

func (n layoutNoun[T]) reorder(v layoutVerb[T]) *cobra.Command {
	v.use = "reorder"
	v.aliases = []string{"move"}
	v.short = "Put " + n.one() + " before or after another"
	v.done = "Moved"
	v.operands = []operand{n.existing()}
	v.ask = func(f *layoutForm) error {
		siblings := n.siblings
		if siblings == nil {
			siblings = n.among
		}
		moved := func(name string) bool { return strings.EqualFold(name, f.args[len(n.within)]) }
		return f.requirePlace(n.place, slices.DeleteFunc(siblings(f.project, f.args), moved))
	}
	return n.placing(v)
}

func (n layoutNoun[T]) placing(v layoutVerb[T]) *cobra.Command {
	cmd := n.command(v)
	for _, side := range []string{"before", "after"} {
		n.addOption(cmd, &option{
			flag: side, usage: "put it " + side + " this `" + strings.ToUpper(n.name) + "`", suggest: n.among,
			parse: func(name string) error {
				*n.place = schema.Place{Anchor: name, After: side == "after" && name != ""}
				return nil
			},
		})
	}
	cmd.MarkFlagsMutuallyExclusive("before", "after")
	return cmd
}

func (n layoutNoun[T]) command(v layoutVerb[T]) *cobra.Command {
	operands := slices.Concat(n.within, v.operands)
	cmd := &cobra.Command{
		Use:     v.use + " " + strings.Join(namesOf(operands, func(o operand) string { return o.name }), " "),
		Aliases: v.aliases, Short: v.short, Long: v.long, Example: "  kangentic " + n.name + " " + v.use + " " + v.example,
		ValidArgsFunction: n.completeOperands(operands),
		Args: func(cmd *cobra.Command, args []string) error {
			if canAsk() {
				return arguments(0, len(operands))(cmd, args)
			}
			return arguments(len(operands), len(operands))(cmd, args)
		},
		RunE: n.writing(func(ctx context.Context, p *hooks.Project, args []string) error {
			form := &layoutForm{ctx: ctx, project: p, args: args, options: v.options}
			if err := form.fill(operands, v.ask); err != nil {
				return err
			}
			entry, err := v.do(ctx, p, form.args)
			if err != nil {
				return err
			}
			return show(n.app, entry, func() { n.linef("%s %s %q.", v.done, n.name, n.describe(entry)) })
		}),
	}
	cmd.Flags().SortFlags = false
	for _, o := range v.options {
		n.addOption(cmd, o)
	}
	return cmd
}

func (a *app) completeOperands(operands []operand) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]string, cobra.ShellCompDirective) {
		if len(args) >= len(operands) || operands[len(args)].among == nil {
			return completing()(cmd, nil, typed)
		}
		return completing(a.listing(operands[len(args)].among, args))(cmd, nil, typed)
	}
}
