package pipeline

import (
	"errors"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

func TestOnlyABrokenBaseCanBeWaivedAsARegression(t *testing.T) {
	for waivable, build := range map[bool]outcome.Stage{
		true:  {Status: result.Fail, Reason: message.New("a compile error")},
		false: diagnose.Runner(message.New("it could not be exported"), errors.New("no space left on device")),
	} {
		if got := withoutBase(build); got.Status != result.Error || got.Regressed != waivable || !strings.Contains(got.Reason.String(), build.Reason.String()) {
			t.Errorf("after %q: %+v", build.Reason, got)
		}
	}
}
