package adapters

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/gofrs/flock"
	"github.com/tailscale/hujson"
)

// copilotConfig is the file that Copilot CLI manages by itself. It has no per-session way to trust a folder.
type copilotConfig struct{ TrustedFolders []string }

func addCopilotTrust(path, dir string) error {
	return editCopilotConfig(path, func(config copilotConfig) string {
		switch {
		case slices.Contains(config.TrustedFolders, dir):
			return ""
		case config.TrustedFolders == nil:
			return fmt.Sprintf(`[{"op":"add","path":"/trustedFolders","value":[%s]}]`, quoted(dir))
		}
		return fmt.Sprintf(`[{"op":"add","path":"/trustedFolders/-","value":%s}]`, quoted(dir))
	})
}

func copilotTrusts(path, dir string) (bool, error) {
	var config copilotConfig
	err := readSettings(path, &config)
	return slices.Contains(config.TrustedFolders, dir), err
}

func removeCopilotTrust(path, dir string) error {
	return editCopilotConfig(path, func(config copilotConfig) string {
		index := slices.Index(config.TrustedFolders, dir)
		if index < 0 {
			return ""
		}
		return fmt.Sprintf(`[{"op":"remove","path":"/trustedFolders/%d"}]`, index)
	})
}

// editCopilotConfig applies the JSON patch that patchFor returns, if any. That keeps the file's comments.
func editCopilotConfig(path string, patchFor func(copilotConfig) string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(context.Background(), copilotTimeout)
	defer cancel()
	lock := flock.New(path + ".trusted-folders.lock") // the one that the CLI uses
	if _, err := lock.TryLockContext(ctx, copilotPoll); err != nil {
		return fmt.Errorf("lock %s: %w", lock.Path(), err)
	}
	defer func() { _ = lock.Close() }()

	path = realPath(path) // replacing a link would cut it off from a dotfiles repository
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte("{}\n")
	} else if err != nil {
		return err
	}
	var config copilotConfig
	if err := decodeSettings(data, &config); err != nil {
		return err
	}
	patch := patchFor(config)
	if patch == "" {
		return nil
	}
	document, err := hujson.Parse(data)
	if err != nil {
		return err
	}
	if err := document.Patch([]byte(patch)); err != nil {
		return err
	}
	return writeWiring(path, document.Pack())
}
