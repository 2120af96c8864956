package adapters

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"path/filepath"
	"strings"

	"kangentic/schema"
)

// hookedAdapters are the CLIs, beyond Claude Code and Codex, that announce their prompts and turns.
func hookedAdapters() []Adapter { return []Adapter{gemini{}, qwen{}, opencode{}, copilot{}} }

// withPromptOption is withPrompt for a CLI that takes the prompt as an option's value.
// Joined to its option, a prompt that starts with a dash is not read as another.
func (c Command) withPromptOption(option, prompt string) Command {
	if len(prompt) > maxArgumentBytes {
		c.TypePrompt = true
	} else if prompt != "" {
		c.Args = append(c.Args, option+"="+prompt)
	}
	return c
}

// A relay is a hook script for wiring that other runs of the CLI load too. It
// runs the command in its variable, and so does nothing outside a session.
type relay struct {
	variable string
	// nested is what the CLI sets for the commands it runs. A copy of the CLI among them is not the session.
	nested string
}

func (r relay) env(hook []string) string { return r.variable + "=" + shellLine(hook) }

// write puts the script in dir, and returns a hook that runs it, in the form of Claude Code's settings.
func (r relay) write(dir string) (group json.RawMessage, err error) {
	path := filepath.Join(dir, "kangentic-hook.sh")
	script := fmt.Sprintf("# Reports to the kangentic session that started this CLI, if one did.\n"+
		"[ -n \"$%[1]s\" ] && [ -z \"$%[2]s\" ] || exit 0\neval \"exec $%[1]s\"\n", r.variable, r.nested)
	if err := writeWiring(path, []byte(script)); err != nil {
		return nil, err
	}
	command := quoted(shellLine([]string{"sh", path}))
	return fmt.Appendf(nil, `{"hooks":[{"type":"command","name":"kangentic","command":%s}]}`, command), nil
}

// folderRules is a trustedFolders.json of Gemini CLI or Qwen Code.
type folderRules map[string]string

// refuse reports whether the person distrusts where an agent works. A rule for the worktree alone decides, and
// otherwise the rule for its repository.
func (rules folderRules) refuse(launch Launch) bool {
	if level, found := rules[realPath(launch.Dir)]; found {
		return level == "DO_NOT_TRUST"
	}
	return rules.distrust(launch.Dir) || rules.distrust(launch.repositoryDir())
}

// distrust reports whether the nearest rule that covers dir refuses it.
func (rules folderRules) distrust(dir string) bool {
	dir = realPath(dir)
	nearest := -1 // the length of its folder's path
	refused := false
	for folder, level := range rules {
		if level == "TRUST_PARENT" {
			folder = filepath.Dir(folder)
		}
		folder = realPath(folder)
		if rest, err := filepath.Rel(folder, dir); err != nil || !filepath.IsLocal(rest) {
			continue
		}
		refuses := level == "DO_NOT_TRUST"
		if len(folder) > nearest {
			nearest = len(folder)
			refused = refuses
		} else if len(folder) == nearest && refuses {
			refused = true // of two rules for one folder, the refusal counts
		}
	}
	return refused
}

func decodeHook[T any](payload io.Reader) (T, error) {
	var hook T
	if err := json.NewDecoder(payload).Decode(&hook); err != nil {
		return hook, fmt.Errorf("read the hook's payload: %w", err)
	}
	return hook, nil
}

// planTool is what Gemini CLI, Qwen Code and Copilot CLI call to have a plan approved.
const planTool = "exit_plan_mode"

func askingFor(tool string) Event {
	switch tool {
	case planTool:
		tool = planExitTool
	case "ask_user", "ask_user_question":
		tool = "AskUserQuestion"
	}
	return Event{Kind: EventAsking, Text: permissionReason(tool)}
}

// afterTool tells an approved plan by how its result starts: a rejected one has a result too.
// next is the mode that an approval leads to.
func afterTool(tool string, result json.RawMessage, approval string, next schema.PermissionMode) Event {
	if tool == planTool && strings.HasPrefix(string(result), `"`+approval) {
		return Event{Kind: EventPlanApproved, Permission: next}
	}
	return Event{Kind: EventWorking}
}

// modeNamed finds the CLI's name for a mode wider than the default in text.
func modeNamed(text string) schema.PermissionMode {
	text = strings.ToLower(text)
	switch {
	case strings.Contains(text, "yolo"):
		return schema.PermissionBypass
	case strings.Contains(text, "auto-edit"), strings.Contains(text, "auto_edit"):
		return schema.PermissionAcceptEdits
	case text == "auto", strings.Contains(text, "autopilot"):
		return schema.PermissionAuto
	}
	return schema.PermissionDefault
}

func failedTurn(cause string) Event {
	return Event{Kind: EventFailed, Text: "the turn failed: " + cmp.Or(cause, "no cause was given")}
}
