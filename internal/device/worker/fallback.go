package worker

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// fellBack returns a problem if a worker's output shows that torch_npu ran the operator itself on the CPU.
func (s Spec) fellBack(output string) *Problem {
	for _, operator := range diagnose.CPUFallbacks(output) {
		namespace, name, _ := strings.Cut(operator, "::")
		name, _, _ = strings.Cut(name, ".") // an overload
		for _, schema := range s.Schemas {
			if name == schema.Name && namespace != "aten" {
				return &Problem{
					Status: result.Fail, Message: message.New("%s ran on the CPU, since nothing is registered for it on the NPU", operator),
					Remedy: message.New("Put its m.impl under TORCH_LIBRARY_IMPL with the key PrivateUse1."),
				}
			}
		}
	}
	return nil
}
