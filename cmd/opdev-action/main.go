// Command opdev-action builds, tests and profiles Ascend operators, and gates the merge.
package main

import (
	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/cli/actioncli"
)

func main() { cli.Main(actioncli.Command) }
