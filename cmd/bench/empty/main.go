// Empty is a cobra program that does nothing, for the benchmark to compare a start with.
package main

import "github.com/spf13/cobra"

func main() {
	empty := &cobra.Command{Use: "empty", Run: func(cmd *cobra.Command, _ []string) { cmd.Println("empty") }}
	cobra.CheckErr(empty.Execute())
}
