package hooks

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"kangentic/adapters"
	"kangentic/gitboard/private"
	"kangentic/gitboard/repo"
	"kangentic/schema"
)

// Settings is a person's config: a global file, and one for the clone that wins over it.
type Settings struct {
	repo *repo.Repo // nil where only the global file counts
}

// OpenSettings returns the config that applies in dir, or with global, the global file alone.
func OpenSettings(dir string, global bool) (Settings, error) {
	if global {
		return Settings{}, nil
	}
	r, err := repo.Open(dir)
	if errors.Is(err, repo.ErrNotARepository) {
		return Settings{}, fmt.Errorf("%w; --global works anywhere", err)
	}
	return Settings{repo: r}, err
}

// ConfigIn returns the config that applies in dir, which need not be in a repository.
func ConfigIn(dir string) (schema.Config, error) {
	settings, _ := OpenSettings(dir, false) // outside a repository only the global file counts
	return settings.read()
}

// userDir follows the XDG variable on every system, as command-line tools do.
func userDir(variable string, fallback func() (string, error)) string {
	dir := os.Getenv(variable)
	if dir == "" {
		dir, _ = fallback()
		if dir == "" {
			return "" // there is no home folder
		}
	}
	return filepath.Join(dir, "kangentic")
}

// paths lists the files, the one that wins last.
func (s Settings) paths() (paths []string) {
	if dir := userDir("XDG_CONFIG_HOME", os.UserConfigDir); dir != "" {
		paths = append(paths, filepath.Join(dir, "cli.json"))
	}
	if s.repo != nil {
		paths = append(paths, filepath.Join(s.repo.StateDir(), "config.json"))
	}
	return paths
}

// Files reads the config files, the one that wins last.
func (s Settings) Files() (files []schema.ConfigFile, err error) {
	for _, path := range s.paths() {
		data, err := private.Read(path)
		if err != nil {
			return nil, err
		}
		files = append(files, schema.ConfigFile{Name: path, Data: data})
	}
	return files, nil
}

func (s Settings) read() (schema.Config, error) {
	files, err := s.Files()
	if err != nil {
		return schema.Config{}, err
	}
	return schema.ReadConfig(files...)
}

// Set writes a key to the file that wins.
func (s Settings) Set(key, value string) error {
	return s.edit(func(file schema.ConfigFile) ([]byte, error) { return schema.SetConfig(file, key, value) })
}

// Unset removes a key from the file that wins.
func (s Settings) Unset(key string) error {
	return s.edit(func(file schema.ConfigFile) ([]byte, error) { return schema.UnsetConfig(file, key) })
}

func (s Settings) edit(change func(schema.ConfigFile) ([]byte, error)) error {
	var commonDir string
	if s.repo != nil {
		commonDir = s.repo.CommonDir
	}
	// Settings hold permissions, and commands that run.
	if caller := identify(commonDir, ""); caller.Actor == schema.ActorAgent {
		return caller.needsPerson("config")
	}
	paths := s.paths()
	if len(paths) == 0 {
		return errors.New("there is no folder for the global config; set HOME or XDG_CONFIG_HOME")
	}
	path := paths[len(paths)-1]
	unlock, err := private.Lock(path + ".lock")
	if err != nil {
		return err
	}
	defer unlock()
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target // a link into a dotfiles repository stays a link
	}
	data, err := private.Read(path)
	if err != nil {
		return err
	}
	if data, err = change(schema.ConfigFile{Name: path, Data: data}); err != nil {
		return err
	}
	return private.Write(path, data)
}

func catalogOf(config schema.Config) adapters.Catalog {
	return adapters.Catalog{Custom: config.Agent.Custom, Paths: config.Agent.CLIPaths, CacheDir: userDir("XDG_CACHE_HOME", os.UserCacheDir)}
}
