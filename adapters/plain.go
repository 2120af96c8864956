package adapters

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/google/uuid"

	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// The placeholders in a plain adapter's arguments, beside the prompt's.
const (
	idPlaceholder         = "{{id}}"
	promptFilePlaceholder = "{{promptFile}}"
	statePlaceholder      = "{{state}}"
)

// How many of a screen's lowest lines a dialog and an input box usually take.
const (
	dialogDepth = 15
	inputDepth  = 6
)

// plain drives a CLI that has no hooks wired, from a description of its command line.
type plain struct {
	caps Capabilities

	// command comes first, or promptCommand instead when there is a prompt to pass.
	command, promptCommand []string
	// fresh names a new conversation, if the caller may; resume continues one.
	fresh, resume []string
	// prompt comes last. With none, the prompt is typed.
	prompt []string
	// readsLongPrompt says that it cannot be typed at, and is told to read a long prompt from a file.
	readsLongPrompt bool
	// modelEnv names the variable that takes the model in place of an option.
	modelEnv string
	// sticky are the modes that a conversation keeps, whatever it is resumed with.
	sticky []schema.PermissionMode
	// leftovers holds git patterns for what it leaves in the folder where it works.
	leftovers []string
	tools     toolWiring

	// history says where a conversation is kept. find is for a CLI that names them itself.
	history func(Launch, Conversation) string
	find    func(dir string, since time.Time) Conversation

	// Lower-case text that shows a dialog, a question on the last line, work in progress, and the input box.
	dialog, question, busy, input []string
}

func plainAdapters() []Adapter {
	return []Adapter{cursor(), grok(), antigravity(), goose(), aider(), kimi(), droid(), warp(), ollama()}
}

func (p plain) Capabilities() Capabilities {
	caps := p.caps
	caps.Resume = p.resume != nil
	caps.Shortcuts = true
	caps.EnterDelay = 500 * time.Millisecond
	if caps.versionArgs == nil {
		caps.versionArgs = []string{"--version"}
	}
	return caps
}

func (p plain) Prepare(launch Launch) (Command, error) {
	options, env, err := p.options(launch)
	if err != nil {
		return Command{}, err
	}
	command := Command{Env: env, Warning: p.hideLeftovers(launch)}
	naming := p.fresh
	if launch.Resume != "" && p.resume != nil {
		command.Conversation = launch.Resume
		naming = p.resume
	} else if p.fresh != nil {
		command.Conversation = Conversation(uuid.NewString())
	}
	if !plainWord(string(command.Conversation)) {
		return Command{}, fmt.Errorf("%q is not the id of a conversation of %s; start a new one",
			command.Conversation, p.caps.DisplayName)
	}
	// A CLI that names its conversations itself has a history file only once FindConversation has found one.
	namedLater := command.Conversation == "" && p.resume != nil
	if p.history != nil && !namedLater {
		command.HistoryFile = p.history(launch, command.Conversation)
	}

	prompt, err := p.promptArgs(launch)
	if err != nil {
		return Command{}, err
	}
	start := p.command
	if prompt != nil && p.promptCommand != nil {
		start = p.promptCommand
	}
	start = fill(start, statePlaceholder, launch.StateDir)
	naming = fill(naming, idPlaceholder, string(command.Conversation))
	command.Display = slices.Concat(start, naming, options)
	wiring, warning := p.toolArgs(launch)
	command.Args = slices.Concat(command.Display, wiring, prompt)
	command.Warning = errors.Join(command.Warning, warning)
	command.TypePrompt = prompt == nil && launch.Prompt != ""
	return command, nil
}

// options passes the permission mode, the model and the effort.
func (p plain) options(launch Launch) (args, env []string, err error) {
	args, err = permissionArgs(p.caps, launch)
	if err != nil {
		return nil, nil, err
	}
	if err := p.keepMode(launch); err != nil {
		return nil, nil, err
	}
	if p.caps.permissionEnv != "" {
		env = []string{p.caps.permissionEnv + "=" + args[0]}
		args = nil
	}
	if p.modelEnv != "" && launch.Model != "" {
		env = append(env, p.modelEnv+"="+launch.Model)
	}
	if !p.caps.model || p.modelEnv != "" {
		launch.Model = ""
	}
	if !p.caps.effort {
		launch.Effort = ""
	}
	return append(args, settingArgs(p.caps, launch.Model, launch.Effort)...), env, nil
}

// keepMode notes a mode that the conversation will keep, and refuses a resume that it would silently widen.
func (p plain) keepMode(launch Launch) error {
	if p.sticky == nil {
		return nil
	}
	mode, err := nearestMode(p.caps, launch.Permission)
	if err != nil {
		return err
	}
	path := filepath.Join(launch.StateDir, string(p.caps.Name)+"-mode")
	earlier, _ := os.ReadFile(path) // no file, no earlier run
	kept := schema.PermissionMode(earlier)
	if launch.Resume != "" && slices.Contains(p.sticky, kept) && allowsMore(kept, mode) {
		return fmt.Errorf("%s would keep permission mode %q in this conversation; "+
			"resume in that mode, or set the column's sessionSpawnStrategy to %s",
			p.caps.DisplayName, kept, schema.SpawnAlwaysNew)
	}
	if err := os.WriteFile(path, []byte(mode), 0o600); err != nil {
		return fmt.Errorf("note the permission mode: %w", err)
	}
	return nil
}

// promptArgs returns nil if there is no prompt, or if it must be typed.
func (p plain) promptArgs(launch Launch) ([]string, error) {
	prompt := launch.Prompt
	if prompt == "" || p.prompt == nil {
		return nil, nil
	}
	// Even after "--", one word can be taken for a subcommand, and a leading "!" or "/" for a command to run.
	if !strings.ContainsAny(prompt, " \n") || prompt[0] == '!' || prompt[0] == '/' {
		prompt = " " + prompt
	}
	switch {
	case !takesPrompt(p.prompt):
		path, err := savePrompt(prompt, launch.StateDir)
		if err != nil {
			return nil, err
		}
		return fill(p.prompt, promptFilePlaceholder, path), nil
	case p.readsLongPrompt:
		return fillPrompt(p.prompt, prompt, launch.StateDir)
	case len(prompt) > maxArgumentBytes:
		return nil, nil
	}
	return fill(p.prompt, promptPlaceholder, prompt), nil
}

func (p plain) hideLeftovers(launch Launch) error {
	if p.leftovers == nil || launch.GitDirs == nil {
		return nil
	}
	repository, err := repo.Open(launch.Dir)
	if err != nil {
		return err
	}
	defer repository.Close()
	return repository.Exclude(p.leftovers...)
}

func (p plain) ReadHook(io.Reader) (Event, error) {
	return Event{}, fmt.Errorf("%s has no hooks", p.caps.DisplayName)
}

func (p plain) ReadScreen(_ string, lines []string) Look {
	blank := strings.TrimSpace(strings.Join(lines, "")) == ""
	switch {
	case showsHint(lines, dialogDepth, p.dialog), showsHint(lines, 1, p.question):
		return LookAsking
	case blank && !p.caps.OneTurn:
		return LookBusy // until it has drawn something, typing could be lost or answer its first question
	case showsHint(lines, dialogDepth, p.busy):
		return LookBusy
	case showsHint(lines, inputDepth, p.input):
		return LookResting
	}
	return LookUnknown
}

// A Finder is an adapter that can look up a conversation which its CLI named and never announced.
type Finder interface {
	// FindConversation returns the latest conversation in dir that was written to since a run began,
	// if there is one.
	FindConversation(dir string, since time.Time) (id Conversation, historyFile string)
}

func (p plain) FindConversation(dir string, since time.Time) (id Conversation, historyFile string) {
	if p.find == nil {
		return "", ""
	}
	// A file's time comes from a coarser clock than since does.
	id = p.find(realPath(dir), since.Add(-20*time.Millisecond))
	if id == "" || !plainWord(string(id)) {
		return "", ""
	}
	if p.history != nil {
		historyFile = p.history(Launch{Dir: dir}, id)
	}
	return id, historyFile
}

// dataDir is where a CLI keeps its files: where its variable says, or else under HOME.
func dataDir(variable, underHome string) string {
	home, _ := os.UserHomeDir() // without one, nothing is found there
	return cmp.Or(os.Getenv(variable), filepath.Join(home, underHome))
}

// newestFile returns the path under dir, among those that match pattern, that was written last and not before since.
func newestFile(dir, pattern string, since time.Time) string {
	newest := ""
	folder := os.DirFS(dir)
	paths, _ := fs.Glob(folder, pattern) // the patterns are well formed
	for _, path := range paths {
		if info, err := fs.Stat(folder, path); err == nil && !info.ModTime().Before(since) {
			newest = path
			since = info.ModTime()
		}
	}
	return newest
}
