package adapters

import (
	"fmt"
	"path/filepath"

	"kangentic/schema"
)

// Trust is the mark of a trusted folder in an agent CLI's own settings. Only Claude Code and Copilot CLI need one.
type Trust struct {
	// File holds the mark.
	File string
	dir  string

	isIn       func(file, dir string) (bool, error)
	removeFrom func(file, dir string) error
}

// FindTrust looks for the mark that a session in dir has left. dir itself may be gone.
// account and historyFile are as for AccountFor.
func FindTrust(agent schema.AgentName, dir string, account Account, historyFile string) (Trust, bool, error) {
	trust := Trust{dir: filepath.Join(realPath(filepath.Dir(dir)), filepath.Base(dir))}
	switch agent {
	case claude{}.Capabilities().Name:
		account = claude{}.Capabilities().AccountFor(account, historyFile)
		file, err := claudeConfigFile(account["CLAUDE_CONFIG_DIR"])
		if err != nil {
			return Trust{}, false, err
		}
		trust.File = file
		trust.isIn = claudeTrusts
		trust.removeFrom = removeClaudeTrust
	case copilot{}.Capabilities().Name:
		caps := copilot{}.Capabilities()
		trust.File = filepath.Join(caps.account.under(caps.AccountFor(account, historyFile)), "config.json")
		trust.isIn = copilotTrusts
		trust.removeFrom = removeCopilotTrust
	default:
		return Trust{}, false, nil
	}
	found, err := trust.isIn(trust.File, trust.dir)
	return trust, found, err
}

// Remove takes the mark out. The next session in that folder puts it back.
func (t Trust) Remove() error {
	if err := t.removeFrom(t.File, t.dir); err != nil {
		return fmt.Errorf("take %q out of %s: %w", t.dir, t.File, err)
	}
	return nil
}
