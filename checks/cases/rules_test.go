package cases_test

import (
	"testing"

	"github.com/ascend-opdev/opdev/checks/cases"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

func TestFixtures(t *testing.T) { ruletest.Fixtures(t, cases.Rules(), "testdata") }
