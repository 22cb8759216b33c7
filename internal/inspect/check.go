package inspect

// Check is a rule's code, with the kind of subject that it judges. It has no exported part, since
// checks.Rule shows it to other modules. The code runs concurrently for different subjects.
type Check struct {
	judges func(*Pass) bool
	run    func(*Pass)
}

// ForOperators calls run for each operator.
func ForOperators(run func(*Pass)) Check {
	return Check{run: run, judges: func(pass *Pass) bool { return pass.Operator != nil }}
}

// ForSources calls run for each operator, and for each unit of sources that belongs to none.
// The sources of an operator that shares another's folder are judged with that folder.
func ForSources(run func(*Pass)) Check {
	return Check{run: run, judges: func(pass *Pass) bool {
		return pass.Root == nil && (pass.Operator == nil || pass.Operator.Home == nil)
	}}
}

// ForRegistration calls run for each kernel root, with the entries that are in question.
func ForRegistration(run func(*Pass)) Check {
	return Check{run: run, judges: func(pass *Pass) bool { return pass.Root != nil }}
}

// Run runs a check, if the pass holds its kind of subject. The zero Check does nothing.
func Run(check Check, pass *Pass) {
	if check.run != nil && check.judges(pass) {
		check.run(pass)
	}
}
