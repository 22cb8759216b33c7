// Package worker runs an operator's cases in Python processes.
package worker

// Runtime says how a Python process loads one built operator. A device's build returns it.
type Runtime struct {
	// Device is the torch device that inputs are moved to: "npu" or "cpu".
	Device string `json:"device"`
	Python string `json:"-"`
	// Env is the whole environment of the process.
	Env []string `json:"-"`
	// Dir is the top of the tree that was built.
	Dir string `json:"-"`
	// PythonPath is put in front of sys.path.
	PythonPath []string `json:"python_path"`
	// Bridge names a module on PythonPath that only the CPU device has. The worker imports it after torch and
	// before the operator, and makes each call as bridge.call(function, args), which returns the function's result.
	// If it sees launches, bridge.begin_launches(suppressed) returns the list to which the next call adds each kernel that it runs.
	// An exception from it may carry opdev_status ("fail" or "unsupported"), opdev_path, opdev_line, opdev_message and opdev_remedy,
	// as those of opdev_worker.problems do.
	Bridge string `json:"bridge"`
	// Libraries are loaded with torch.ops.load_library; then Imports are imported.
	Libraries []string `json:"libraries"`
	Imports   []string `json:"imports"`
	// Packages are the vendor folders of the custom packages that the build made, which Env names.
	Packages []string `json:"packages"`
	// Made are shared libraries of the build. If there are any, a call of the operator must have loaded one of them.
	Made []string `json:"made"`
	// Module is the dotted name of a Triton operator's module.
	Module string `json:"module"`
}
