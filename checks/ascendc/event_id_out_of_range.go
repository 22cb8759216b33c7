package ascendc

import (
	"github.com/ascend-opdev/opdev/checks"
	"github.com/ascend-opdev/opdev/internal/lint/inspect"
	kernel "github.com/ascend-opdev/opdev/internal/lint/kernel/ascendc"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

var eventIDOutOfRange = &checks.Rule{
	ID:       "ascendc/event-id-out-of-range",
	Severity: checks.Warning,
	Summary:  "An event id is above 7",
	Why:      "Each pair of pipes has the ids 0 to 7. A higher one names no flag of its own, so the wait does not pair with its set.",
	Bad: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Step() {
  SetFlag<HardEvent::MTE2_V>(8);
  WaitFlag<HardEvent::MTE2_V>(8);
}
`,
	Good: `-- csrc/ops/scale/op_kernel/scale.cpp --
__aicore__ inline void Step() {
  SetFlag<HardEvent::MTE2_V>(GetTPipePtr()->FetchEventID(HardEvent::MTE2_V));
  WaitFlag<HardEvent::MTE2_V>(GetTPipePtr()->FetchEventID(HardEvent::MTE2_V));
}
`,
	Check: kernel.Check(checkEventIDs),
}

func checkEventIDs(pass kernel.Pass) {
	const highest = 7
	for _, call := range pass.CallsOf("SetFlag", "WaitFlag") {
		if len(call.Args) != 1 || !kernel.QualifiedBy(call.TemplateArg(0), "HardEvent") || !pass.IsAPI(call) {
			continue
		}
		if id, ok := pass.Value(call.Args[0]); ok && id > highest {
			pass.At(call.Node, inspect.Issue{
				Key:     kernel.LastName(call.TemplateArgs[0]).Text() + " " + call.Name,
				Message: message.New("the event id %d is above %d, the last that the chip has, so the pipes are not kept in step", id, highest),
				Help:    message.New("take an id from FetchEventID or AllocEventID, or reuse one whose wait has passed"),
			})
		}
	}
}
