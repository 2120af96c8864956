package main

import (
	"encoding/json"
	"html"
	"slices"
	"strings"
)

// shellArg maps each CLI's shell tool to the argument that holds the command.
var shellArg = map[string]string{
	"Bash":              "command", // Claude Code
	"exec_command":      "cmd",     // Codex
	"run_shell_command": "command", // Gemini CLI, Qwen Code
	"bash":              "command", // OpenCode, Copilot CLI
}

func shellCall(tools []tool, command string) *call {
	for _, t := range tools {
		key, ok := shellArg[t.name]
		if !ok {
			continue
		}
		args := obj{key: command}
		if slices.Contains(t.schema.Required, "description") {
			args["description"] = "Scripted command"
		}
		return &call{Name: t.name, Namespace: t.namespace, Args: args}
	}
	return nil
}

func planCall(file, text string) *call {
	if file == "" {
		return nil
	}
	return &call{Name: "Write", Args: obj{"file_path": file, "content": strings.ReplaceAll(text, `\n`, "\n")}}
}

// serverCall tells apart two servers' tools of one name. A deferred tool is called by the usual full name.
func serverCall(tools []tool, spec string) *call {
	server, spec, _ := strings.Cut(spec, " ")
	name, _, _ := strings.Cut(spec, " ")
	var offered []tool
	for _, t := range tools {
		prefix, hasName := strings.CutSuffix(t.name, name)
		if hasName && strings.Contains(t.namespace+prefix, server) {
			offered = append(offered, t)
		}
	}
	if len(offered) == 0 {
		spec = "mcp__" + server + "__" + spec
	}
	return namedCall(offered, spec)
}

// namedCall accepts a suffix because every CLI prefixes MCP tools differently.
// A name that was not offered is called as written: some CLIs defer tools.
func namedCall(tools []tool, spec string) *call {
	name, raw, _ := strings.Cut(spec, " ")
	if name == "" {
		return nil
	}
	if strings.HasPrefix(raw, "{&quot;") { // it came inside a task's XML envelope
		raw = html.UnescapeString(raw)
	}
	args := obj{}
	if raw != "" {
		if err := json.Unmarshal([]byte(raw), &args); err != nil {
			return nil
		}
	}
	i := slices.IndexFunc(tools, func(t tool) bool { return t.name == name })
	if i < 0 {
		i = slices.IndexFunc(tools, func(t tool) bool { return strings.HasSuffix(t.name, name) })
	}
	if i < 0 {
		return &call{Name: name, Args: args}
	}
	return &call{Name: tools[i].name, Namespace: tools[i].namespace, Args: args}
}
