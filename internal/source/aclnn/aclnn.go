// Package aclnn reads the declarations of aclnn functions, through which C programs call an operator in two phases.
package aclnn

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/cpp"
)

const (
	// Prefix starts the name of each function. For a generated one, the operator's type follows.
	Prefix = "aclnn"
	// firstPhase ends the name of the function that takes the arguments.
	firstPhase = "GetWorkspaceSize"
)

// Function is an operator's pair of functions.
type Function struct {
	// Name is that of the second phase.
	Name string `json:"name"`
	// Parameters are those of the first phase, without the size of the workspace and the executor.
	// Their types have neither const nor spaces, as in aclTensor*.
	Parameters []cpp.Parameter `json:"parameters"`
}

// Functions returns those that a header declares.
func Functions(header string) []Function {
	var functions []Function
	for statement := range cpp.Statements(header) {
		token, _ := statement.Function()
		name, isFirstPhase := strings.CutSuffix(token.Text, firstPhase)
		parameters := statement.Parameters()
		if !isFirstPhase || !strings.HasPrefix(name, Prefix) || len(parameters) < 2 {
			continue
		}
		parameters = parameters[:len(parameters)-2]
		for i, parameter := range parameters {
			parameters[i].Type = strings.Join(slices.DeleteFunc(strings.Fields(parameter.Type), func(word string) bool { return word == "const" }), "")
		}
		functions = append(functions, Function{name, parameters})
	}
	return functions
}
