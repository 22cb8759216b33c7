// Command opdev-hook stops a commit that skips a phase of an operator's workflow or holds a known kernel mistake.
package main

import (
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/cli/hookcli"
)

func main() { cli.Main(hookcli.Command) }
