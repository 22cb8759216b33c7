package design_test

import (
	"testing"

	"github.com/ascend-opdev/opdev/checks/design"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

func TestFixtures(t *testing.T) { ruletest.Fixtures(t, design.Rules(), "testdata") }
