// Program uses kangentic's released Go API from another module, in the git repository that it is run in.
// It stands for other people's code, so a change to kangentic is never a reason to edit it.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"
	"time"

	"kangentic/adapters"
	"kangentic/adapters/session"
	"kangentic/gitboard"
	"kangentic/gitboard/repo"
	"kangentic/gitboard/store"
	"kangentic/hooks"
	"kangentic/schema"
	"kangentic/worktrees"
)

func main() {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	options := hooks.Options{Dir: ".", Notify: func(text string) { log.Print(text) }}

	initialize(ctx, options)
	write(ctx, options)
	read(ctx, options)
	refusals(ctx, options)
	watch(ctx, options)
	lowerLayers(ctx)
	agents(ctx)
	notices(ctx)
}

func initialize(ctx context.Context, options hooks.Options) {
	for range 2 {
		p, created, err := hooks.Init(ctx, options, schema.TemplateMinimal)
		check(err)
		fmt.Println("init:", created, p.BoardBranch())
		p.Close()
	}
}

func write(ctx context.Context, options hooks.Options) {
	p := must(hooks.Open(ctx, options))
	defer p.Close()
	must(p.AddColumn(schema.ColumnChange{Name: schema.To("Parked")}, schema.Place{}))
	first := must(p.Add(ctx, hooks.NewTask{Title: "First", Labels: []schema.Label{"bug"}, Priority: schema.PriorityHigh}))
	must(p.Add(ctx, hooks.NewTask{Title: "Second", Description: "Details.", After: []string{string(first.Task.ID)}}))
	must(p.Add(ctx, hooks.NewTask{Title: "Third"}))
	must(p.Move(ctx, hooks.Move{Task: "third", Side: gitboard.Top}))

	moved := must(p.Move(ctx, hooks.Move{Task: "first", Column: "parked", NoSpawn: true}))
	fmt.Println("move:", moved.From, "->", moved.Task.Column, moved.Started == nil)
	_, changed, err := p.Edit(ctx, "second", hooks.Edit{Assignee: new("Dev Two")})
	check(err)
	fmt.Println("edit:", changed)
	must(p.Comment(ctx, "second", "A remark."))
	fmt.Println("delete:", must(p.Delete(ctx, "third", false)).Title)
	fmt.Println("undo:", must(p.Undo(ctx))[0].Event)
}

func read(ctx context.Context, options hooks.Options) {
	p := must(hooks.Open(ctx, options))
	defer p.Close()
	for _, task := range must(p.List(ctx, hooks.Filter{All: true})) {
		fmt.Println("list:", task.Title, task.Column, task.Priority, task.Labels, len(task.After), task.ID.Valid())
	}
	titles := must(hooks.ListAs(ctx, p, hooks.Filter{Column: "to do"}, func(task *hooks.Task) string {
		return strings.Clone(task.Title)
	}))
	fmt.Println("list as:", titles)

	detail := must(p.Show(ctx, "second"))
	fmt.Println("show:", detail.Description, detail.Assignee, detail.Comments[0].Text, detail.Blockers[0].Title)
	var decoded hooks.Task
	check(json.Unmarshal(must(json.Marshal(detail.Task)), &decoded))
	fmt.Println("json:", decoded.ID == detail.ID, decoded.Title)
	for _, entry := range must(p.Log(ctx, "second", 10)) {
		fmt.Println("log:", entry.Event, entry.Actor, entry.By)
	}
	for _, column := range must(p.Board(ctx)) {
		fmt.Println("board:", column.Name, len(column.Tasks))
	}
}

func refusals(ctx context.Context, options hooks.Options) {
	p := must(hooks.Open(ctx, options))
	defer p.Close()
	_, noTask := p.Show(ctx, "nonesuch")
	_, noColumn := p.Move(ctx, hooks.Move{Task: "first", Column: "nowhere"})
	_, noTitle := p.Add(ctx, hooks.NewTask{})
	for _, err := range []error{noTask, noColumn, noTitle} {
		var refusal *schema.Refusal
		if !errors.As(err, &refusal) {
			log.Fatalf("%v is no refusal", err)
		}
		fmt.Printf("refusal: unknown=%t invalid=%t %q %q\n",
			refusal.Fault == schema.Unknown, refusal.Fault == schema.Invalid, refusal.Field, refusal.Name)
	}
}

func watch(ctx context.Context, options hooks.Options) {
	seen := errors.New("seen")
	err := hooks.Watch(ctx, options, func(p *hooks.Project, changes hooks.Changes) error {
		if len(changes.Tasks) == 0 {
			_, err := p.Add(ctx, hooks.NewTask{Title: "Watched"})
			return err
		}
		fmt.Println("watch:", changes.Tasks[0].Title, len(changes.Removed))
		return seen
	})
	fmt.Println("watch ended by its callback:", errors.Is(err, seen))
}

// lowerLayers reads the same board without hooks, and gives a task a worktree.
func lowerLayers(ctx context.Context) {
	layout, warnings, err := schema.ReadLayout(must(os.ReadFile(schema.LayoutFile)), nil)
	check(err)
	fmt.Println("layout:", layout.Todo().Name, layout.Done().Name, len(warnings))

	r := must(repo.Open("."))
	defer r.Close()
	var id schema.TaskID
	check(store.New(r, store.Options{Branch: "main", Layout: layout}).View(ctx, func(board *gitboard.Board) error {
		task, err := board.Find("third")
		if err != nil {
			return err
		}
		id = schema.TaskID(strings.Clone(string(task.ID)))
		fmt.Println("store:", task.Title, gitboard.Fold(task.Events).Title)
		return nil
	}))

	manager := worktrees.New(r, worktrees.Options{Enabled: true, Notify: func(text string) { log.Print(text) }})
	tree, _, err := manager.Ensure(ctx, worktrees.Request{Task: id, Title: "Third", Base: "main"})
	check(err)
	fmt.Println("worktree:", strings.TrimSuffix(string(tree.Branch), string(id)), tree.Base, exists(tree.Path))
	check(os.WriteFile(filepath.Join(tree.Path, "draft.txt"), []byte("Unfinished.\n"), 0o600))
	released := must(manager.Release(ctx, id, worktrees.ReleaseOptions{}))
	fmt.Println("release:", released.Rescue != "", exists(tree.Path))
}

func agents(ctx context.Context) {
	capabilities, known := adapters.CapabilitiesOf("claude")
	fmt.Println("capabilities:", known, capabilities.DisplayName, capabilities.Resume)

	catalog := adapters.Catalog{Custom: map[schema.AgentName][]string{"echoing": {"echo", "{{prompt}}"}}}
	installation := must(catalog.Detect(ctx, "echoing"))
	command := must(must(installation.Adapter()).Prepare(adapters.Launch{Dir: ".", Prompt: "Hello"}))
	fmt.Println("command:", command.Args)
	fmt.Println("activity:", must(session.ParseActivity("done")) == session.ActivityDone)
}

// notices damages the layout file, which Options.Notify must hear of.
func notices(ctx context.Context) {
	check(os.WriteFile(schema.LayoutFile, []byte("{"), 0o600))
	var heard []string
	p := must(hooks.Open(ctx, hooks.Options{Dir: ".", Notify: func(text string) { heard = append(heard, text) }}))
	p.MentionLayout()
	p.Close()
	for _, text := range heard {
		fmt.Println("notice:", strings.HasPrefix(text, "warning: "), strings.Contains(text, schema.LayoutFile))
	}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
