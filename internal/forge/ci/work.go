package ci

import (
	"encoding/json"
	"slices"

	"github.com/ascend-opdev/opdev/internal/run/plan"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// Work is the jobs that a change needs before its gate.
type Work struct {
	CPU bool
	NPU []NPUJob
	// Base, if not empty, is the base that the jobs must take, since they might find another themselves.
	Base string
}

// WorkOf returns the jobs to start. A draft still owes its NPU shards, but takes no runner for them.
func WorkOf(p *plan.Plan) Work {
	work := Work{CPU: p.HasWork() && (!p.SkipCPU || slices.Contains(p.Policy.Devices, result.CPU))}
	for _, shard := range p.Shards {
		if shard.Device == result.NPU && !p.Draft {
			work.NPU = append(work.NPU, NPUJob{Shard: shard.ID, Chip: shard.Chip, Labels: shard.Labels})
		}
	}
	return work
}

// NPUJob is one shard on one runner.
type NPUJob struct {
	Shard string `json:"shard"`
	Chip  string `json:"chip"`
	// Labels are the policy's.
	Labels []string `json:"labels"`
}

func (j NPUJob) labels(usual ...string) []string {
	return plan.Shard{Chip: j.Chip, Labels: j.Labels}.RunnerLabels(usual...)
}

// matrixLimit is the most jobs that GitHub makes from one matrix.
const matrixLimit = 256

// Matrix returns the NPU jobs as the value of a GitHub job's strategy.matrix.
func (w Work) Matrix() (string, error) {
	if len(w.NPU) > matrixLimit {
		return "", message.Errorf("the plan has %d NPU jobs, and a matrix takes %d; lower the runners' count", len(w.NPU), matrixLimit)
	}
	include := make([]NPUJob, len(w.NPU))
	for i, job := range w.NPU {
		include[i] = NPUJob{pinned(job.Shard, w.Base), job.Chip, job.labels("self-hosted")}
	}
	matrix, err := json.Marshal(map[string]any{"include": include})
	return string(matrix), err
}
