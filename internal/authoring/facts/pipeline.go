package facts

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Buffer is one call of InitBuffer.
type Buffer struct {
	Fact
	// Position is such as VECIN. Copies is empty for a TBuf.
	Name, Position, Copies, Bytes string
	// IsDouble marks a queue that has two or more copies.
	IsDouble bool
	// From and To are the tensors in global memory that are copied into it, and out of it.
	From, To []string
}

// Wait is a kind of synchronisation, at the first place that has it.
type Wait struct {
	Fact
	// From and To are the pipes of an event. They are empty for a barrier, whose Code names the call.
	From, To string
	Count    int
}

func bufferOf(unit *ascendc.Unit, s source, call *ascendc.Call) Buffer {
	b := Buffer{Fact: s.fact(call.Node), Name: ascendc.Symbol(call.Arg(0)), Bytes: call.Arg(len(call.Args) - 1).Code()}
	b.Position = ascendc.LastName(cmp.Or(unit.TypeOf(call.Arg(0)).Arg(0).Field("type"), unit.TypeOf(call.Arg(0)).Arg(0))).Text()
	if len(call.Args) == 3 {
		copies, _ := unit.Value(call.Arg(1))
		b.Copies, b.IsDouble = call.Arg(1).Code(), copies >= 2
	}
	for _, copied := range unit.CallsOf("DataCopy", "DataCopyPad", "Fixpipe") {
		to, from := copied.Arg(0), copied.Arg(1)
		if unit.TypeOf(from).Is("GlobalTensor") && ownerOf(unit, to) == b.Name {
			b.From = xslices.AppendNew(b.From, ascendc.Symbol(from))
		} else if unit.TypeOf(to).Is("GlobalTensor") && ownerOf(unit, from) == b.Name {
			b.To = xslices.AppendNew(b.To, ascendc.Symbol(to))
		}
	}
	return b
}

// ownerOf returns the queue or the TBuf from which a local tensor's declaration takes it, or "".
func ownerOf(unit *ascendc.Unit, tensor *syntax.Node) string {
	if decl := unit.VariableOf(tensor); decl != nil {
		if call := ascendc.CallOf(decl.Value); call != nil && naming.HasPrefix(call.Name, "AllocTensor", "DeQue", "Get") {
			return ascendc.Symbol(call.Receiver)
		}
	}
	return ""
}

func waitsOf(unit *ascendc.Unit) (waits []Wait) {
	for _, call := range unit.Calls {
		file := unit.FileOf(call.Node)
		if file == nil || call.Name == "SetFlag" {
			continue
		}
		wait := Wait{Fact: Fact{Place: source{path: file.Path}.at(call.Node)}, Count: 1}
		argument := call.TemplateArg(0).Code()
		switch last := argument[strings.LastIndex(argument, ":")+1:]; {
		case strings.Contains(argument, "HardEvent::") && !strings.Contains(call.Name, "EventID"):
			wait.Code = last
			wait.From, wait.To, _ = strings.Cut(last, "_")
		case call.Name == "PipeBarrier":
			wait.Code = "PipeBarrier<" + last + ">"
		case call.Name == "SyncAll" || call.Name == "CrossCoreWaitFlag":
			wait.Code = call.Name
		default:
			continue
		}
		if at := slices.IndexFunc(waits, func(known Wait) bool { return known.Code == wait.Code }); at >= 0 {
			waits[at].Count++
		} else {
			waits = append(waits, wait)
		}
	}
	return waits
}

// pointerIn returns the parameter of a Triton kernel from which an address is worked out, or "".
func pointerIn(call, kernel *syntax.Node) string {
	for name := range call.Field("arguments").First().All("identifier") {
		if slices.ContainsFunc(kernel.Field("parameters").Operands(), func(p *syntax.Node) bool { return cmp.Or(p.First(), p).Text() == name.Text() }) {
			return name.Text()
		}
		break
	}
	return ""
}
