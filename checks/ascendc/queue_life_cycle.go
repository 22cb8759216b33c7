package ascendc

import (
	"slices"

	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var queueLifeCycle = &checks.Rule{
	ID:       "ascendc/queue-life-cycle",
	Severity: checks.Warning,
	Summary:  "A `TQue` is never initialised, never freed, or used from one end only",
	Why: "A queue has a fixed number of buffers, which go round: `InitBuffer` once, then `AllocTensor`, `EnQue`, `DeQue`, `FreeTensor`. With a " +
		"step missing the kernel runs out of buffers and hangs or faults, or computes on data that has not arrived. A buffer that is allocated " +
		"once need not be freed. A queue that is passed on, or named in a macro, is not judged. " +
		"In a method that nothing calls it is a note.",
	Bad: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Run(TPipe &pipe) {
  TQue<TPosition::VECIN, 2> queue;
  queue.FreeTensor(queue.AllocTensor<half>());
}
`,
	Good: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Run(TPipe &pipe) {
  TQue<TPosition::VECIN, 2> queue;
  pipe.InitBuffer(queue, 2, 1024);
  queue.FreeTensor(queue.AllocTensor<half>());
}
`,
	Check: kernel.Check(checkQueues),
}

func checkQueues(pass kernel.Pass) {
	for _, queue := range pass.VariablesOf("TQue", "TQueBind") {
		name := queue.Name.Text()
		calls, ok := queueCalls(pass, queue)
		if !ok {
			pass.Unknown(queue.Name, message.New("the queue %q is passed on, or not every use of it can be seen", name))
			continue
		}
		report := func(sites []*kernel.Call, key string, fact, help message.Message) {
			if len(sites) == 0 {
				return
			}
			issue := inspect.Issue{Key: name + " " + key, Message: message.New("the queue %q %s", name, fact), Help: help}
			live := slices.IndexFunc(sites, func(call *kernel.Call) bool { return !pass.NeverRuns(call.Node) })
			if live < 0 {
				issue.Doubt = inspect.AtMostNote
			}
			pass.At(sites[max(0, live)].Node, issue)
		}
		has := func(method string) bool { return len(calls[method]) > 0 }
		if !has("InitBuffer") && !has("InitBufHandle") {
			report(calls["AllocTensor"], "init", message.New("is allocated from and never initialised, so its tensors have no memory"),
				message.New("call pipe.InitBuffer(%s, buffers, bytes) first", name))
		}
		if !has("FreeTensor") && !has("FreeAllEvent") && !initialisedEachTime(pass, calls) {
			repeated := slices.DeleteFunc(slices.Clone(calls["AllocTensor"]), func(call *kernel.Call) bool { return !pass.Repeats(call.Node) })
			report(repeated, "free", message.New("is allocated from in a loop and never freed, so the kernel stops when its buffers run out"),
				message.New("call %s.FreeTensor on each tensor after its last use", name))
		}
		if !has("DeQue") {
			report(calls["EnQue"], "deque", message.New("gets EnQue and never DeQue, so nothing waits for its data and it fills up"),
				message.New("take each tensor out with %s.DeQue before using it", name))
		}
		if !has("EnQue") {
			report(calls["DeQue"], "enque", message.New("gets DeQue and never EnQue, so the kernel takes from an empty queue"),
				message.New("hand each tensor over with %s.EnQue once it is written", name))
		}
	}
}

// initialisedEachTime reports whether the loop that allocates may also give the queue fresh buffers.
func initialisedEachTime(pass kernel.Pass, calls map[string][]*kernel.Call) bool {
	return slices.ContainsFunc(calls["InitBuffer"], func(call *kernel.Call) bool { return pass.Repeats(call.Node) && len(pass.CallsOf("Reset")) > 0 })
}

// queueCalls returns a queue's calls by method, or false if something else may use it.
func queueCalls(pass kernel.Pass, queue *kernel.Decl) (map[string][]*kernel.Call, bool) {
	uses, ok := pass.Uses(queue)
	if !ok || !pass.FileOf(queue.Name).Whole() {
		return nil, false
	}
	// A shared header's class can be derived from, or reached into, anywhere.
	if pass.Operator == nil && !queue.IsLocal() && project.IsHeader(pass.FileOf(queue.Name).Path) && queue.Access != "private" {
		return nil, false
	}
	calls := map[string][]*kernel.Call{}
	for _, use := range uses {
		call := kernel.CallAround(use)
		if call == nil || call.Receiver != use && call.Name != "InitBuffer" {
			return nil, false
		}
		calls[call.Name] = append(calls[call.Name], call)
	}
	return calls, true
}
