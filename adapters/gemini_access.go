package adapters

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/schema"
)

// geminiDenial names what to refuse. A rule that allowed the rest would outrank the user's own refusals.
func geminiDenial(tools ...string) string {
	names, _ := json.Marshal(tools) // a list of strings is the same in JSON and TOML
	return fmt.Sprintf("[[rule]]\ntoolName = %s\ndecision = \"deny\"\npriority = 999\n", names)
}

// limitGemini holds a session to its profile.
func limitGemini(command *Command, launch Launch, trusted bool) error {
	policy := filepath.Join(launch.StateDir, "gemini-"+string(launch.Access)+".toml")
	args, err := geminiPolicyArgs(policy)
	if err != nil {
		return err
	}
	own, err := ownGeminiPolicyArgs(launch.Dir, trusted)
	if err != nil {
		return err
	}
	own = slices.DeleteFunc(own, func(arg string) bool { return slices.Contains(command.Args, arg) })
	command.Args = slices.Concat(command.Args, own, args, []string{"--allowed-mcp-server-names=" + toolServer})
	changing := []string{"write_file", "replace", "save_memory", "invoke_agent", "web_fetch"}
	denied := toolsBeyond(launch.Access, changing, "run_shell_command")
	return writeWiring(policy, []byte(geminiDenial(denied...)))
}

func (gemini) fitCall(dir string, access schema.Access) ([]string, error) {
	if access.Limited() {
		return nil, nil
	}
	own, err := ownGeminiPolicyArgs(dir, false)
	if err != nil {
		return nil, fmt.Errorf("keep your policies in Gemini CLI: %w", err)
	}
	return own, nil
}

// ownGeminiPolicyArgs names the user's policies again, since any --policy replaces them.
func ownGeminiPolicyArgs(dir string, trusted bool) ([]string, error) {
	paths, err := ownGeminiPolicies(dir, trusted)
	if err != nil {
		return nil, err
	}
	return geminiPolicyArgs(paths...)
}

func geminiPolicyArgs(paths ...string) ([]string, error) {
	var args []string
	for _, path := range paths {
		if strings.Contains(path, ",") {
			return nil, fmt.Errorf("it would split the path %q at the comma", path)
		}
		args = append(args, "--policy="+path)
	}
	return args, nil
}
