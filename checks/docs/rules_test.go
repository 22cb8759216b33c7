package docs_test

import (
	"testing"

	"github.com/ascend-opdev/opdev/checks/docs"
	"github.com/ascend-opdev/opdev/internal/testing/ruletest"
)

func TestFixtures(t *testing.T) { ruletest.Fixtures(t, docs.Rules(), "testdata") }
