package usage

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"
)

// exclusiveKey is the annotation of a command that has a line of names for each set of exclusive flags.
const exclusiveKey = "exclusive-flags"

// Exclusive lets a command take at most one of the named flags.
func Exclusive(cmd *cobra.Command, names ...string) {
	cmd.MarkFlagsMutuallyExclusive(names...)
	if cmd.Annotations == nil {
		cmd.Annotations = map[string]string{}
	}
	cmd.Annotations[exclusiveKey] += strings.Join(names, " ") + "\n"
}

// clashingFlags returns the flags that were given although they exclude each other, in alphabetical order.
func clashingFlags(cmd *cobra.Command) []string {
	for _, set := range slices.Sorted(strings.Lines(cmd.Annotations[exclusiveKey])) {
		var given []string
		for _, name := range strings.Fields(set) {
			if cmd.Flags().Changed(name) {
				given = append(given, name)
			}
		}
		if len(given) > 1 {
			slices.Sort(given)
			return given
		}
	}
	return nil
}
