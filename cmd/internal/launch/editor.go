package launch

import (
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"kangentic/cmd/internal/editor"
	"kangentic/hooks"
	"kangentic/worktrees/shell"
)

// windowSettles is how long a windowed editor gets to fail, if its command stays until the window closes.
const windowSettles = 500 * time.Millisecond

// Editors are known by the name of their program. Any other gets the terminal, which does a windowed one no harm.
var (
	windowedEditors = strings.Fields(`antigravity bbedit clion code code-insiders code-oss codium cursor fleet goland gvim
		idea kate kiro lapce mate mvim neovide nova open phpstorm positron pycharm rider rubymine rustrover studio subl
		sublime_text webstorm windsurf xdg-open xed zed zeditor`)
	folderEditors = strings.Fields("helix hx nvim vi vim")
	// fileEditors refuse a folder, so they are only started in it.
	fileEditors = strings.Fields("jed joe kak mcedit micro nano ne pico")
)

// Editor is the editor that the person has chosen, as a program that opens a folder.
type Editor struct {
	// Name is that of its program.
	Name string
	// Windowed is true if it needs no terminal, and is not waited for.
	Windowed bool
	// NeedsTerminal is true if it is known to.
	NeedsTerminal bool

	command string
	words   []string
}

// ChosenEditor reads $VISUAL, or else $EDITOR.
func ChosenEditor() Editor {
	command := cmp.Or(strings.TrimSpace(editor.Command()), defaultEditor)
	words := splitCommand(command)
	name := strings.ToLower(filepath.Base(words[0]))
	name = strings.TrimSuffix(name, filepath.Ext(name))
	return Editor{
		Name:          name,
		Windowed:      slices.Contains(windowedEditors, name),
		NeedsTerminal: slices.Contains(folderEditors, name) || slices.Contains(fileEditors, name),
		command:       command,
		words:         words,
	}
}

// Open opens a workplace. It returns when a windowed editor has started, and when any other has ended.
func (e Editor) Open(place hooks.Workplace, terminal Terminal) error {
	var err error
	switch {
	case e.Windowed:
		err = e.openWindow(place.Path)
	case slices.Contains(fileEditors, e.Name):
		err = runAt(place, terminal, shellCommand(e.command))
	default:
		err = runAt(place, terminal, shellCommand(e.command, place.Path))
	}
	if err != nil {
		return fmt.Errorf("the editor %q failed: %w; set VISUAL or EDITOR to the command of one that opens a folder",
			e.command, err)
	}
	return nil
}

// openWindow gives the editor none of the task's environment, which it would pass on to all its later windows.
func (e Editor) openWindow(path string) error {
	// A file, since the editor may write long after this process has gone.
	output, err := os.CreateTemp("", "kangentic-editor-")
	if err != nil {
		return err
	}
	defer func() {
		_ = output.Close()
		_ = os.Remove(output.Name())
	}()
	args := slices.DeleteFunc(slices.Clone(e.words[1:]), isWaitFlag)
	cmd := exec.Command(e.words[0], append(args, path)...)
	cmd.Stdout = output
	cmd.Stderr = output
	detach(cmd)
	if err := cmd.Start(); err != nil {
		return err
	}
	ended := make(chan error, 1)
	go func() { ended <- cmd.Wait() }()
	select {
	case err = <-ended:
	case <-time.After(windowSettles):
	}
	if err == nil {
		return nil
	}
	said, _ := os.ReadFile(output.Name()) // the exit status will do without it
	return fmt.Errorf("%w%s", err, shell.LastOutput(string(said)))
}

// isWaitFlag knows the flags that people add for git, which must wait for the file to be closed.
func isWaitFlag(arg string) bool {
	return slices.Contains([]string{"--wait", "-w", "-W", "--block", "--nofork"}, arg)
}
