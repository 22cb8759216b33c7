package ci

import (
	"bytes"
	"cmp"
	_ "embed"
	"encoding/json"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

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
	// Labels are the policy's. Without them the job asks for "ascend", and for its chip's name if it has one.
	Labels []string `json:"labels"`
}

func (j NPUJob) labels(usual ...string) []string {
	if len(j.Labels) > 0 {
		return j.Labels
	}
	return slices.DeleteFunc(append(usual, "ascend", j.Chip), func(label string) bool { return label == "" })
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

//go:embed pipeline.yml
var pipelineStart string

// defaultTimeout replaces a project's limit on a job, which is an hour unless it was changed.
const defaultTimeout = "4h"

// gitlabJob is what the plan and the component's inputs add to a job of pipeline.yml.
type gitlabJob struct {
	Extends       string            `yaml:"extends"`
	Image         verbatim          `yaml:"image,omitempty"`
	Tags          []verbatim        `yaml:"tags,omitempty"`
	Timeout       verbatim          `yaml:"timeout,omitempty"`
	Interruptible bool              `yaml:"interruptible"`
	Variables     map[string]string `yaml:"variables"`
	BeforeScript  []verbatim        `yaml:"before_script,omitempty"`
}

// verbatim is a user's text in YAML.
type verbatim string

// MarshalYAML quotes text of several lines. The library would write a block, which cannot be read back if it starts with a tab.
func (v verbatim) MarshalYAML() (any, error) {
	if strings.Contains(string(v), "\n") {
		return &yaml.Node{Kind: yaml.ScalarNode, Style: yaml.DoubleQuotedStyle, Value: string(v)}, nil
	}
	return string(v), nil
}

func nonBlank(texts ...string) (kept []verbatim) {
	for _, text := range texts {
		if strings.TrimSpace(text) != "" {
			kept = append(kept, verbatim(text))
		}
	}
	return kept
}

// Pipeline returns a GitLab child pipeline with the jobs and the gate. The variables that it reads are the component's inputs.
func (w Work) Pipeline(getenv func(string) string) ([]byte, error) {
	var tags []string
	if err := yaml.Unmarshal([]byte(getenv("OPDEV_TAGS")), &tags); err != nil {
		return nil, message.Errorf("OPDEV_TAGS is not a list such as [linux, docker]: %w", err)
	}
	job := func(kind, image string, tags []string, setup string) gitlabJob {
		return gitlabJob{
			Extends: ".opdev-" + kind, Image: verbatim(image), Tags: nonBlank(tags...),
			// Each push to a branch is judged against the one before, so a later one does not supersede it.
			Interruptible: getenv("CI_MERGE_REQUEST_IID") != "",
			Variables: map[string]string{
				"OPDEV_PIPELINE_ID": getenv("CI_PIPELINE_ID"), "OPDEV_PIPELINE_SOURCE": getenv("CI_PIPELINE_SOURCE"),
				"OPDEV_BEFORE_SHA": getenv("CI_COMMIT_BEFORE_SHA"),
			},
			BeforeScript: nonBlank(getenv("OPDEV_SETUP"), setup),
		}
	}
	timeout := verbatim(cmp.Or(strings.TrimSpace(getenv("OPDEV_TIMEOUT")), defaultTimeout))
	jobs := map[string]gitlabJob{"opdev-gate": job("gate", getenv("OPDEV_IMAGE"), tags, "")}
	if w.CPU {
		cpu := job("cpu", getenv("OPDEV_IMAGE"), tags, getenv("OPDEV_CPU_SETUP"))
		cpu.Timeout = timeout
		jobs["opdev-cpu"] = cpu
	}
	for _, npu := range w.NPU {
		shard := job("npu", getenv("OPDEV_NPU_IMAGE"), npu.labels(), getenv("OPDEV_NPU_SETUP"))
		shard.Timeout = timeout
		shard.Variables["OPDEV_SHARD"] = npu.Shard
		jobs["opdev-npu "+npu.Shard] = shard
	}
	out := bytes.NewBufferString(pipelineStart + "\n")
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	err := encoder.Encode(jobs)
	return out.Bytes(), err
}
