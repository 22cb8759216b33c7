package inspect

import "github.com/ascend-opdev/opdev/internal/lint/inspect/opaque"

// Check is a rule's code, with the kind of subject that it judges. It runs concurrently for different subjects.
type Check = opaque.Code

func onlyWhere(judges func(*Pass) bool, run func(*Pass)) Check {
	return opaque.Wrap(func(pass *Pass) {
		if judges(pass) {
			run(pass)
		}
	})
}

// ForOperators calls run for each operator.
func ForOperators(run func(*Pass)) Check {
	return onlyWhere(func(pass *Pass) bool { return pass.Operator != nil }, run)
}

// ForDesigns calls run for each operator whose design can be read.
func ForDesigns(run func(*Pass)) Check {
	return onlyWhere(func(pass *Pass) bool { return pass.Operator != nil && pass.Operator.Design() != nil }, run)
}

// ForCaseDocuments calls run for each operator whose test-case document can be read.
func ForCaseDocuments(run func(*Pass)) Check {
	return onlyWhere(func(pass *Pass) bool { return pass.Operator != nil && pass.Operator.CaseDocument() != nil }, run)
}

// ForSources calls run for each operator, and for each unit of sources that belongs to none.
// The sources of an operator that shares another's folder are judged with that folder.
func ForSources(run func(*Pass)) Check {
	return onlyWhere(func(pass *Pass) bool {
		return pass.Root == nil && (pass.Operator == nil || pass.Operator.Home == nil)
	}, run)
}

// ForRegistration calls run for each kernel root, with the entries that are in question.
func ForRegistration(run func(*Pass)) Check {
	return onlyWhere(func(pass *Pass) bool { return pass.Root != nil }, run)
}

// Run runs a check, if the pass holds its kind of subject. The zero Check does nothing.
func Run(check Check, pass *Pass) {
	if run, ok := opaque.Unwrap(check).(func(*Pass)); ok {
		run(pass)
	}
}
