package sharecmd

import (
	"errors"

	"kangentic/schema"
)

// branchFlag refuses an empty name too: a script's unset variable must not mean "the board branch".
type branchFlag struct{ value *schema.Branch }

func (f branchFlag) String() string { return string(*f.value) }
func (branchFlag) Type() string     { return "branch" }

func (f branchFlag) Set(text string) error {
	*f.value = schema.Branch(text)
	if !f.value.Valid() {
		return errors.New("that is not a branch name")
	}
	return nil
}
