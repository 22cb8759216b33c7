package report_test

import (
	"testing"

	"github.com/ascend-opdev/opdev/checks/report"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

func TestFixtures(t *testing.T) { ruletest.Fixtures(t, report.Rules(), "testdata") }
