package ascendc

import (
	"cmp"
	"strings"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var partialBlockCopy = &checks.Rule{
	ID:       "ascendc/partial-block-copy",
	Severity: checks.Error,
	Summary:  "A `DataCopy` length is no multiple of 32 bytes",
	Why: "`DataCopy` with an element count moves whole blocks of 32 bytes and rounds the length down, so the last elements are never copied. It " +
		"is an error where the count and the element type are known, and a note for a tail or remainder that passes through no rounding.",
	Bad: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void CopyOut(GlobalTensor<float> gm, LocalTensor<float> sums) {
  DataCopy(gm, sums, 4);
}
`,
	Good: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void CopyOut(GlobalTensor<float> gm, LocalTensor<float> sums) {
  DataCopyPad(gm, sums, DataCopyExtParams{1, 4 * sizeof(float), 0, 0, 0});
}
`,
	Check: kernel.Check(checkCopyLengths),
}

func checkCopyLengths(pass kernel.Pass) {
	const help = "use DataCopyPad, which takes a length in bytes, or round the count up to a whole block where the memory behind it is yours"
	for _, call := range pass.CallsOf("DataCopy") {
		count := call.Arg(2)
		if len(call.Args) != 3 || count.Is("initializer_list") || !pass.IsAPI(call) {
			continue
		}
		if kind := pass.TypeOf(count); kind.Name != "" && !kind.IsInteger() {
			continue // the form that takes a structure of parameters
		}
		bits := cmp.Or(pass.Element(call.Args[0]).Bits(), pass.Element(call.Args[1]).Bits())
		// An unknown element is taken for the widest, which is the easiest to align.
		rest, known := pass.Remainder(count, cmp.Or(bits/8, 8))
		issue := inspect.Issue{Key: kernel.Symbol(call.Args[0]), Help: message.New(help)}
		switch {
		case bits == 4: // two elements share a byte
		case known && rest != 0:
			issue.Message = message.New("DataCopy of %q elements is no whole number of 32-byte blocks, so the chip drops the last of them", count.Excerpt())
			if neverRead(pass, call.Args[0]) {
				issue.Doubt = inspect.AtMostNote
			}
			pass.At(call.Node, issue)
		case known && bits > 0:
		case isRawTail(pass, count):
			issue.Doubt = inspect.AtMostNote
			issue.Message = message.New("the tail count %q reaches DataCopy unrounded; the chip drops what is past the last whole 32 bytes", count.Excerpt())
			pass.At(call.Node, issue)
		default:
			pass.Unknown(count, message.New("the length %q is unknown", count.Excerpt()))
		}
	}
}

// neverRead reports whether the destination is scratch space that nothing else uses, so that no result can be wrong.
func neverRead(pass kernel.Pass, destination *syntax.Node) bool {
	for destination.Is("subscript_expression") {
		destination = destination.Field("argument")
	}
	decl := pass.DeclOf(destination)
	if !decl.IsLocal() || !pass.TypeOfDecl(decl).Is("LocalTensor") {
		return false
	}
	uses, _ := pass.Uses(decl)
	return len(uses) == 1
}

// isRawTail reports whether a count is what is left over from a division, by its name or its definition.
func isRawTail(pass kernel.Pass, count *syntax.Node) bool {
	name := strings.ToLower(kernel.LastName(count).Text())
	if definition := pass.Definition(pass.DeclOf(count)).Bare(); definition != nil {
		return definition.Field("operator").Is("%")
	}
	return count.Bare().Field("operator").Is("%") ||
		(strings.Contains(name, "tail") || strings.Contains(name, "remain")) && !strings.Contains(name, "align") && !strings.Contains(name, "pad")
}
