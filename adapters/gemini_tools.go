package adapters

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// geminiToolsEnv holds the session's server. Like the hook's, it needs the CLI's own prefix to get through.
const geminiToolsEnv = "GEMINI_CLI_KANGENTIC_TOOLS"

//go:embed gemini_tools.sh
var geminiToolsScript []byte

// An extension may not allow its own tools. This outranks the CLI's rules, plan mode's among them, and not the user's.
const geminiToolsPolicy = `[[rule]]
mcpName = "` + toolServer + `"
toolName = "*"
decision = "allow"
priority = 900
`

// addGeminiTools uses an extension of its own, which a user who has turned the tools off never gets.
func addGeminiTools(command *Command, launch Launch, trusted bool) error {
	policy, err := writeGeminiToolsExtension()
	if err != nil {
		return fmt.Errorf("give Gemini CLI the board's tools: %w", err)
	}
	command.Env = append(command.Env, geminiToolsEnv+"="+shellLine(launch.Tools))

	args, err := geminiPolicyArgsWith(policy, launch.Dir, trusted)
	if err != nil {
		warning := fmt.Errorf("the board's tools are not allowed beforehand in Gemini CLI: %w", err)
		command.Warning = errors.Join(command.Warning, warning)
		return nil
	}
	command.Args = append(command.Args, args...)
	return nil
}

// geminiPolicyArgsWith names the user's own policies, and then one more.
func geminiPolicyArgsWith(policy, dir string, trusted bool) ([]string, error) {
	own, err := ownGeminiPolicies(dir, trusted)
	if err != nil {
		return nil, err
	}
	return geminiPolicyArgs(append(own, policy)...)
}

// writeGeminiToolsExtension returns the path of the policy that allows the tools.
func writeGeminiToolsExtension() (string, error) {
	dir := geminiPath("extensions", "kangentic-tools")
	script := filepath.Join(dir, "serve.sh")
	policy := filepath.Join(dir, "allow.toml")
	manifest := struct {
		Name        string                 `json:"name"`
		Version     string                 `json:"version"`
		Description string                 `json:"description"`
		Servers     map[string]stdioServer `json:"mcpServers"`
	}{
		Name:        filepath.Base(dir),
		Version:     "1.0.0",
		Description: "Gives the board's tools to sessions that kangentic starts, and none to others.",
		Servers:     serverOf([]string{"sh", script}).named(),
	}
	if err := writeWiring(script, geminiToolsScript); err != nil {
		return "", err
	}
	if err := writeWiring(policy, []byte(geminiToolsPolicy)); err != nil {
		return "", err
	}
	return policy, writeWiringJSON(filepath.Join(dir, "gemini-extension.json"), manifest)
}

// ownGeminiPolicies lists what the CLI loads when it is given no --policy.
func ownGeminiPolicies(dir string, trusted bool) ([]string, error) {
	system := "/etc/gemini-cli/settings.json"
	if runtime.GOOS == "darwin" {
		system = "/Library/Application Support/GeminiCli/settings.json"
	}
	system = cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_SETTINGS_PATH"), system)
	defaults := filepath.Join(filepath.Dir(system), "system-defaults.json")
	defaults = cmp.Or(os.Getenv("GEMINI_CLI_SYSTEM_DEFAULTS_PATH"), defaults)
	layers := []string{defaults, geminiPath("settings.json"), system}
	if trusted {
		layers = append(layers, filepath.Join(dir, ".gemini", "settings.json"))
	}
	var paths []string
	for _, layer := range layers {
		var settings struct{ PolicyPaths []string }
		if err := readSettings(layer, &settings); err != nil {
			return nil, err
		}
		for _, path := range settings.PolicyPaths {
			expanded := os.Expand(path, func(name string) string { return cmp.Or(os.Getenv(name), "$") })
			if strings.Contains(expanded, "$") { // the CLI also has defaults and .env files
				return nil, fmt.Errorf("%s names the policy %q, with a variable that is not set", layer, path)
			}
			paths = append(paths, expanded)
		}
	}
	if paths == nil {
		paths = []string{geminiPath("policies")}
	}
	return paths, nil
}
