package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

// builtInExamples are for the commands that cobra supplies.
var builtInExamples = map[string]string{
	"help":       "  exhaust help dice find",
	"completion": "  exhaust completion bash > exhaust.bash",
	"bash":       "  exhaust completion bash > exhaust.bash",
	"zsh":        "  exhaust completion zsh > _exhaust",
	"fish":       "  exhaust completion fish > exhaust.fish",
	"powershell": "  exhaust completion powershell > exhaust.ps1",
}

// addBuiltIns adds help, completion and --version.
func (a *app) addBuiltIns(root *cobra.Command) {
	root.SetOut(a.out) // completion takes its writer when it is made
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	for _, cmd := range root.Commands() {
		if cmd.Name() == "help" || cmd.Name() == "completion" {
			for _, builtIn := range append([]*cobra.Command{cmd}, cmd.Commands()...) {
				builtIn.Example = builtInExamples[builtIn.Name()]
			}
		}
	}
	// cobra's own --version knows nothing of --json.
	version, otherwise := root.Flags().Bool("version", false, "print the version"), root.RunE
	root.RunE = func(cmd *cobra.Command, args []string) error {
		if !*version {
			return otherwise(cmd, args)
		}
		if len(args) > 0 {
			return fmt.Errorf("--version takes no command; leave out %q", args[0])
		}
		return a.versionCommand().RunE(cmd, nil)
	}
}
