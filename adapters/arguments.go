package adapters

import (
	"cmp"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/natefinch/atomic"

	"kangentic/schema"
)

// maxArgumentBytes stays clear of Linux's limit of 128 KiB for one argument.
const maxArgumentBytes = 100 << 10

const promptPlaceholder = "{{prompt}}"

// vetSettings checks a model and an effort, which can come from a teammate.
func vetSettings(caps Capabilities, model, effort string) error {
	if err := vetSetting(caps, "model", model); err != nil {
		return err
	}
	return vetSetting(caps, "effort", effort)
}

func vetSetting(caps Capabilities, name, value string) error {
	if plainWord(value) {
		return nil
	}
	return fmt.Errorf("%s %q is not a name that %s takes; change the %s of the task or its column",
		name, value, caps.DisplayName, name)
}

// settingArgs passes a vetted model and effort, where the CLI has a way to take them.
func settingArgs(caps Capabilities, model, effort string) []string {
	var args []string
	model = cmp.Or(model, caps.defaultModel)
	switch {
	case model == "":
		// The CLI chooses.
	case caps.modelArgs != nil:
		args = fill(caps.modelArgs, "{{model}}", model)
	case caps.model:
		args = []string{"--model", model}
	}
	if effort != "" {
		args = append(args, fill(caps.effortArgs, "{{effort}}", effort)...)
	}
	return args
}

// nearestMode returns the widest mode that the CLI offers and that allows no more than asked.
func nearestMode(caps Capabilities, asked schema.PermissionMode) (schema.PermissionMode, error) {
	asked = cmp.Or(asked, schema.PermissionDefault)
	offered := slices.DeleteFunc(schema.PermissionModes(), func(mode schema.PermissionMode) bool {
		_, ok := caps.permissions[mode]
		return !ok
	})
	for _, mode := range slices.Backward(offered) {
		if !allowsMore(mode, asked) {
			return mode, nil
		}
	}
	return "", fmt.Errorf("%s cannot be held to permission mode %q; "+
		"give the task or its column one of %v, or another agent", caps.DisplayName, asked, offered)
}

// allowsMore reports whether a mode is wider than another. Every mode is wider than one that is unknown.
func allowsMore(mode, other schema.PermissionMode) bool {
	modes := schema.PermissionModes()
	return slices.Index(modes, mode) > slices.Index(modes, other)
}

// permissionArgs also vets the launch's model and effort.
func permissionArgs(caps Capabilities, launch Launch) ([]string, error) {
	if err := vetSettings(caps, launch.Model, launch.Effort); err != nil {
		return nil, err
	}
	mode, err := nearestMode(caps, launch.Permission)
	if err != nil {
		return nil, err
	}
	return slices.Clone(caps.permissions[mode]), nil
}

// plainWord reports whether value cannot be read as an option or as several words.
func plainWord(value string) bool {
	return len(value) <= 256 && !strings.HasPrefix(value, "-") &&
		!strings.ContainsFunc(value, func(r rune) bool { return r <= ' ' || r > '~' })
}

// withPrompt ends a command line with the prompt, or has it typed if it is too long.
func (c Command) withPrompt(prompt string) Command {
	if len(prompt) > maxArgumentBytes {
		c.TypePrompt = true
	} else if prompt != "" {
		c.Args = append(c.Args, "--", prompt)
	}
	return c
}

func fill(template []string, placeholder, value string) []string {
	args := make([]string, len(template))
	for i, arg := range template {
		args[i] = strings.ReplaceAll(arg, placeholder, value)
	}
	return args
}

func takesPrompt(template []string) bool {
	return slices.ContainsFunc(template, func(arg string) bool { return strings.Contains(arg, promptPlaceholder) })
}

// fillPrompt puts the prompt into template or, if it is too long, a sentence that names a file in dir.
func fillPrompt(template []string, prompt, dir string) ([]string, error) {
	args := fill(template, promptPlaceholder, prompt)
	if !slices.ContainsFunc(args, func(arg string) bool { return len(arg) > maxArgumentBytes }) {
		return args, nil
	}
	path, err := savePrompt(prompt, dir)
	if err != nil {
		return nil, err
	}
	pointer := "Your task is too long for a command line. Read it from this file: " + path
	return fill(template, promptPlaceholder, pointer), nil
}

func savePrompt(prompt, dir string) (path string, err error) {
	path = filepath.Join(dir, "prompt.txt")
	if err := atomic.WriteFile(path, strings.NewReader(prompt)); err != nil {
		return "", fmt.Errorf("save the prompt: %w", err)
	}
	return path, nil
}

// shellLine quotes argv for the shell in which a CLI runs its hooks.
func shellLine(argv []string) string {
	quoted := make([]string, len(argv))
	for i, arg := range argv {
		quoted[i] = "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
	}
	return strings.Join(quoted, " ")
}
