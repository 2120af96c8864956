package adapters

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"kangentic/schema"
)

// maxProbes bounds how many programs of one name on PATH are run to find one that works.
const maxProbes = 4

// usualHomeDirs are where package managers put programs, under HOME.
var usualHomeDirs = []string{".local/bin", ".npm-global/bin", ".bun/bin", ".volta/bin"}

// systemDirs are searched last, for a caller whose PATH is not a login shell's.
var systemDirs = []string{"/opt/homebrew/bin", "/usr/local/bin", "/home/linuxbrew/.linuxbrew/bin"}

// Catalog is the agents that one person can use.
type Catalog struct {
	// Custom holds the argv of each custom command. One may take a built-in agent's name.
	Custom map[schema.AgentName][]string
	// Paths says where an agent's program is, instead of searching for it.
	Paths map[schema.AgentName]string
	// CacheDir remembers the programs' versions. Empty means no cache.
	CacheDir string
}

// Installation is an agent that was found on this machine.
type Installation struct {
	Name        schema.AgentName `json:"name"`
	DisplayName string           `json:"displayName"`
	Path        string           `json:"path"`
	Version     string           `json:"version"` // empty for a custom command, which is never probed
	Custom      bool             `json:"custom"`
	Args        []string         `json:"args,omitempty"` // a custom command's
}

// Adapter returns the adapter that drives the installation.
func (i Installation) Adapter() (Adapter, error) {
	if i.Custom {
		return custom{name: i.Name, args: i.Args}, nil
	}
	return Catalog{}.builtin(i.Name)
}

// CapabilitiesOf describes a built-in agent, whether or not it is installed.
func CapabilitiesOf(name schema.AgentName) (Capabilities, bool) {
	adapter, err := Catalog{}.builtin(name)
	if err != nil {
		return Capabilities{}, false
	}
	return adapter.Capabilities(), true
}

// Names lists the built-in agents, then the custom ones in alphabetical order.
func (c Catalog) Names() []schema.AgentName {
	var names []schema.AgentName
	for _, adapter := range builtins() {
		names = append(names, adapter.Capabilities().Name)
	}
	for _, name := range slices.Sorted(maps.Keys(c.Custom)) {
		if !slices.Contains(names, name) {
			names = append(names, name)
		}
	}
	return names
}

func (c Catalog) builtin(name schema.AgentName) (Adapter, error) {
	for _, adapter := range builtins() {
		if adapter.Capabilities().Name == name {
			return adapter, nil
		}
	}
	var known []string
	for _, name := range c.Names() {
		known = append(known, string(name))
	}
	return nil, schema.Invalid.Errorf("agent", "unknown agent %q; use one of %s, or define it with %s",
		name, strings.Join(known, ", "), schema.OpConfigSet.Of("agent.custom.NAME", "ARGV"))
}

// Detect finds an agent's program. With an error, the installation still has
// its names, unless the agent is unknown.
func (c Catalog) Detect(ctx context.Context, name schema.AgentName) (Installation, error) {
	if argv, ok := c.Custom[name]; ok {
		return c.detectCustom(name, argv)
	}
	adapter, err := c.builtin(name)
	if err != nil {
		return Installation{}, err
	}
	caps := adapter.Capabilities()
	found := Installation{Name: name, DisplayName: caps.DisplayName}
	// A configured path is never traded for another program.
	if configured := c.Paths[name]; configured != "" {
		found.Path, found.Version, err = c.checkConfigured(ctx, caps, configured)
	} else {
		found.Path, found.Version, err = c.search(ctx, caps)
	}
	return found, err
}

func customKey(name schema.AgentName) string { return "agent.custom." + string(name) }
func pathKey(name schema.AgentName) string   { return "agent.cliPaths." + string(name) }

func setPath(caps Capabilities) schema.Action {
	return schema.OpConfigSet.Of(pathKey(caps.Name), "PATH")
}

// checkConfigured makes sure that the program which a person named is the CLI.
func (c Catalog) checkConfigured(
	ctx context.Context, caps Capabilities, program string,
) (path, version string, err error) {
	path, err = locate(program)
	if err != nil {
		return "", "", schema.Errorf("%s does not run at %q (%w); correct it with %s",
			caps.DisplayName, program, err, setPath(caps))
	}
	version, err = c.version(ctx, path, caps)
	if errors.Is(err, errSlow) {
		return "", "", slowError(caps, path)
	}
	if err != nil {
		return "", "", schema.Errorf("%s is set to %q, which %w; correct it with %s",
			caps.DisplayName, program, err, setPath(caps))
	}
	return path, version, nil
}

// search returns the first of the candidates that is the CLI.
func (c Catalog) search(ctx context.Context, caps Capabilities) (path, version string, err error) {
	paths := candidates(caps.binary, caps.homeDirs)
	for _, alias := range caps.aliases {
		paths = append(paths, candidates(alias, caps.homeDirs)...)
	}
	problem := fmt.Sprintf("command %q not found", caps.binary)
	firstSlow := ""
	for _, path := range paths {
		version, err := c.version(ctx, path, caps)
		if err == nil {
			return path, version, nil
		}
		if ctx.Err() != nil {
			return "", "", ctx.Err()
		}
		if errors.Is(err, errSlow) && firstSlow == "" {
			firstSlow = path
		}
		problem = fmt.Sprintf("%q %v", path, err)
	}
	if firstSlow != "" {
		return "", "", slowError(caps, firstSlow)
	}
	return "", "", schema.Errorf("%s is not installed: %s; run `%s`, or %s",
		caps.DisplayName, problem, caps.install, setPath(caps))
}

func slowError(caps Capabilities, path string) error {
	return fmt.Errorf("%s did not answer `%s %s` within %s; "+
		"run that to see what it waits for, or try again when the machine is less busy",
		caps.DisplayName, path, strings.Join(caps.versionArgs, " "), probeTimeout)
}

func (c Catalog) detectCustom(name schema.AgentName, argv []string) (Installation, error) {
	found := Installation{Name: name, DisplayName: string(name), Custom: true}
	if len(argv) == 0 {
		define := schema.OpConfigSet.Of(customKey(name), `'["PROGRAM", "{{prompt}}"]'`)
		return found, schema.Errorf("agent %q has no command; run: %s", name, define)
	}
	program := argv[0]
	key := customKey(name)
	if configured := c.Paths[name]; configured != "" {
		program = configured
		key = pathKey(name)
	}
	path, err := locate(program)
	if err != nil {
		return found, schema.Errorf("agent %q cannot run %q (%w); install it, or correct it with %s",
			name, program, err, schema.OpConfigSet.Of(key))
	}
	found.Path = path
	found.Args = argv[1:]
	return found, nil
}

// locate returns an absolute path, because the agent runs in another folder.
func locate(program string) (string, error) {
	if rest, ok := strings.CutPrefix(program, "~/"); ok {
		if home, err := os.UserHomeDir(); err == nil {
			program = filepath.Join(home, rest)
		}
	}
	path, err := exec.LookPath(program)
	if lookup, ok := errors.AsType[*exec.Error](err); ok {
		return "", lookup.Err
	}
	return filepath.Abs(path)
}

// candidates lists the programs that may be the CLI: those on PATH in order,
// since a stale shim can hide a working one, then those where installers put them.
func candidates(binary string, homeDirs []string) []string {
	var paths []string
	search := func(dirs []string) {
		for _, dir := range dirs {
			if !filepath.IsAbs(dir) {
				continue // it would run whatever the repository holds
			}
			if path, err := exec.LookPath(filepath.Join(dir, binary)); err == nil && !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
	search(filepath.SplitList(os.Getenv("PATH")))
	paths = paths[:min(len(paths), maxProbes)]

	if home, err := os.UserHomeDir(); err == nil {
		for _, dir := range slices.Concat(homeDirs, usualHomeDirs) {
			search([]string{filepath.Join(home, dir)})
		}
	}
	search(systemDirs)
	return paths
}
