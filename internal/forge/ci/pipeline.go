package ci

import (
	"bytes"
	"cmp"
	_ "embed"
	"fmt"
	"hash/crc32"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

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
	Cache         *gitlabCache      `yaml:"cache,omitempty"`
}

type gitlabCache struct {
	Key    string   `yaml:"key"`
	Paths  []string `yaml:"paths"`
	Policy string   `yaml:"policy"`
	When   string   `yaml:"when"`
	// Unprotect lets a merge request read what the default branch, which is protected, has written.
	Unprotect bool `yaml:"unprotect"`
}

// takeCache moves the cache out of the clone, where GitLab needs it and where it would count as the change's files.
// The job moves it back at its end.
const takeCache = `rm -rf "$PWD.opdev-cache"
mkdir -p .opdev-cache && mv .opdev-cache "$PWD.opdev-cache"
export XDG_CACHE_HOME="${XDG_CACHE_HOME:-$PWD.opdev-cache}"`

// cpuCache holds the CPU job's Python and emulator. Only merged code may write it, since every later job runs what is in it.
func cpuCache(getenv func(string) string) *gitlabCache {
	tools := crc32.ChecksumIEEE([]byte(getenv("OPDEV_IMAGE") + getenv("OPDEV_TAGS") + getenv("OPDEV_CPU_SETUP")))
	cache := &gitlabCache{Key: fmt.Sprintf("opdev-cpu-%08x", tools), Paths: []string{".opdev-cache"}, Policy: "pull", When: "always", Unprotect: true}
	if branch := getenv("CI_COMMIT_BRANCH"); branch != "" && branch == getenv("CI_DEFAULT_BRANCH") && getenv("CI_MERGE_REQUEST_IID") == "" {
		cache.Policy = "pull-push"
	}
	return cache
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
		cpu.Timeout, cpu.Cache, cpu.BeforeScript = timeout, cpuCache(getenv), append(nonBlank(takeCache), cpu.BeforeScript...)
		jobs["opdev-cpu"] = cpu
	}
	if image := strings.TrimSpace(getenv("OPDEV_BUILD_IMAGE")); image != "" && (w.CPU || len(w.NPU) > 0) {
		build := job("build", image, tags, getenv("OPDEV_BUILD_SETUP"))
		build.Timeout, build.Variables["OPDEV_BUILD_CHIP"] = timeout, getenv("OPDEV_BUILD_CHIP")
		jobs["opdev-build"] = build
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
