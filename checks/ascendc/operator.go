package ascendc

import (
	"slices"

	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	"github.com/ascend-opdev/opdev/internal/lint/kernel/checkpoint"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/launch"
)

// whenCoded runs a checkpoint of the code phase on AscendC and Catlass operators that have code.
func whenCoded(check func(*inspect.Pass, *project.Operator)) inspect.Check {
	return inspect.ForOperators(func(pass *inspect.Pass) {
		if op := pass.Operator; !op.IsTriton() && op.HasCode() {
			check(pass, op)
		}
	})
}

// anchor returns the file that stands for the operator in a finding about something that it lacks.
func anchor(op *project.Operator) string {
	for _, files := range [][]string{compiled(op.HostFiles()), compiled(op.KernelFiles()), op.Sources()} {
		if len(files) > 0 {
			return files[max(0, slices.IndexFunc(files, func(name string) bool { return project.Stem(name) == op.Name }))]
		}
	}
	return op.DesignPath()
}

// compiled returns the files that are no headers.
func compiled(files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), project.IsHeader)
}

// isForTorch reports whether PyTorch is meant to call the operator's own host code. CANN's framework, ATB and
// plain ACL programs register and launch in ways of their own.
func isForTorch(op *project.Operator) bool {
	switch host := op.HostFiles(); {
	case op.Kind() == project.KindOpDef:
		return false
	case checkpoint.Convention(op) == inspect.Certain || op.Project.CodeMentions(host, launch.KernelCommand, launch.NPUCommand, "TORCH_"):
		return true
	case len(host) == 0:
		return op.Root().Registry() != "" && len(compiled(op.KernelFiles())) > 0
	default:
		return slices.ContainsFunc(host, func(name string) bool {
			return op.Project.Mentions(name, "at::Tensor") || op.Project.Mentions(name, "torch::Tensor")
		})
	}
}

// reaches reports whether some of the operator's files, or the shared headers that it includes, have one of the words.
func reaches(op *project.Operator, files []string, prefixes ...string) bool {
	return op.Project.CodeMentions(files, prefixes...) || op.Project.CodeMentions(op.Dependencies(), prefixes...)
}

// hasOwnKernel reports whether the operator is meant to have a kernel, as opposed to calling CANN's.
func hasOwnKernel(op *project.Operator) bool {
	if design := op.Design(); design != nil && !design.HasOwnKernel() {
		return false
	}
	return !op.Project.CodeMentions(op.HostFiles(), launch.Vendor...) || launches(op)
}

// launches reports whether the operator's sources start a kernel.
func launches(op *project.Operator) bool {
	return op.Project.CodeMentions(op.Sources(), launch.Own...) ||
		slices.ContainsFunc(op.Sources(), op.Project.HasLaunch)
}

// isVector reports whether the operator's kernel works in the Unified Buffer of one device's vector cores.
func isVector(op *project.Operator) bool {
	if design := op.Design(); design != nil && (design.Cube || design.MultiDevice) {
		return false
	}
	return op.Workflow() == project.AscendC &&
		!op.Project.CodeMentions(op.KernelFiles(), "Matmul", "Mmad", "Fixpipe", "Hccl", "TLOAD", "mad")
}

// areReadable keeps a checkpoint from blaming the author for what a file that cannot be read seems to lack.
func areReadable(op *project.Operator, files ...string) bool {
	return !slices.ContainsFunc(files, func(name string) bool {
		_, ok := op.Project.Text(name)
		return !ok && op.Project.Files.Has(name)
	})
}
