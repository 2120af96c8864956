package adapters

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"

	"kangentic/schema"
)

// patchTool is the one with which Codex changes files, any number at once.
const patchTool = "apply_patch"

// toolInput holds the arguments of the tools that a prompt shows in a form of their own.
type toolInput struct {
	Plan      string `json:"plan"`
	Patch     string `json:"command"`
	File      string `json:"file_path"`
	Notebook  string `json:"notebook_path"`
	Path      string `json:"path"`
	URL       string `json:"url"`
	Content   string `json:"content"`
	Old       string `json:"old_string"`
	New       string `json:"new_string"`
	All       bool   `json:"replace_all"`
	Questions []struct {
		Question string `json:"question"`
	} `json:"questions"`
}

// prompt describes the tool call that a PermissionRequest is about.
func (hook hookPayload) prompt() schema.Prompt {
	prompt := schema.Prompt{Kind: schema.PromptTool, Tool: hook.Tool}
	if command := hook.commandOf("Bash", "bash", "run_shell_command"); command != "" {
		prompt.Kind = schema.PromptCommand
		prompt.Text = command
		return prompt
	}
	var input toolInput
	_ = json.Unmarshal(hook.Input, &input) // another tool may have other types under these names
	prompt.Subject = cmp.Or(hook.shortPath(cmp.Or(input.File, input.Notebook, input.Path)), input.URL)
	switch hook.Tool {
	case planExitTool, "exit_plan_mode":
		prompt.Kind = schema.PromptPlan
		prompt.Text = input.Plan
	case "AskUserQuestion", "ask_user_question":
		prompt.Kind = schema.PromptQuestion
		prompt.Text = input.questions()
	case "Write":
		prompt.Text = input.Content
	case "Edit":
		prompt.Text = input.edit()
	case patchTool:
		files := patchedFiles(input.Patch)
		for i, file := range files {
			files[i] = hook.shortPath(file)
		}
		prompt.Subject = strings.Join(files, ", ")
		prompt.Text = input.Patch
	default:
		indented, _ := json.MarshalIndent(hook.Input, "", "  ") // it has just been decoded
		prompt.Text = string(indented)
	}
	return prompt
}

func callOf(prompt schema.Prompt) ToolCall {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %q", prompt.Tool, prompt.Subject, prompt.Text))
	return ToolCall(fmt.Sprintf("%x", sum))
}

// shortPath leaves a path outside the agent's folder as it is, so that it stands out.
func (hook hookPayload) shortPath(path string) string {
	if inside, err := filepath.Rel(hook.Dir, path); err == nil && filepath.IsAbs(path) && filepath.IsLocal(inside) {
		return inside
	}
	return path
}

func (in toolInput) questions() string {
	var lines []string
	for _, each := range in.Questions {
		lines = append(lines, each.Question)
	}
	return strings.Join(lines, "\n")
}

func (in toolInput) edit() string {
	marked := func(mark, text string) string { return mark + strings.ReplaceAll(text, "\n", "\n"+mark) }
	text := marked("- ", in.Old) + "\n" + marked("+ ", in.New)
	if in.All {
		return "At every place in the file:\n" + text
	}
	return text
}

var patchHeading = regexp.MustCompile(`(?m)^\*\*\* (?:\w+ File|Move to): (.*)`)

// patchedFiles reads the headings, such as "*** Add File: a.txt".
func patchedFiles(patch string) []string {
	var files []string
	for _, heading := range patchHeading.FindAllStringSubmatch(patch, -1) {
		files = append(files, strings.TrimSpace(heading[1]))
	}
	return files
}
