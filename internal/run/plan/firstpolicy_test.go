package plan

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/testing/testrig"
)

const (
	tritonModule = "triton_ops/add_rms_norm/add_rms_norm.py"
	invalidFile  = "-- .opdev.yml --\nlangauge: zh\n"
	waiver       = "waivers: [{operator: %s, check: precision, reason: later, until: 2999-01-01}]\n"
)

// breaking brings a configuration, and takes from swish a document that it needs.
func breaking(configuration string) func(*testrig.Repo) {
	return func(repo *testrig.Repo) {
		repo.Write(config.FileName, configuration)
		repo.Write(swishDesign, "")
		repo.Write(tritonModule, repo.Read(tritonModule)+"EDITED = 1\n")
	}
}

// terms describes all that policy decides for the operators of a plan.
func terms(p *Plan) string {
	text := fmt.Sprintln(describe(p), p.Shards, p.Policy.Waivers, p.Policy.Legacy, len(p.Findings))
	for _, op := range p.Operators {
		s := op.Head.Settings()
		text += fmt.Sprintln(op.Skips, op.Supports("Ascend910B3"), s.Chip().UB, s.ReadmeLanguage, s.Precision, s.Performance, op.Head.Tests(), len(op.Head.Schemas()))
	}
	return text
}

func TestAFirstConfigurationExcusesNothingThatTheChangeTouches(t *testing.T) {
	want := terms(edited(t, "", breaking("")))
	if !strings.HasPrefix(want, "swish changed fail; add_rms_norm changed pass") {
		t.Fatal(want)
	}
	for _, configuration := range []string{
		"exclude: [csrc/ops/swish, triton_ops]",
		"exclude: ['**']",
		"exclude: [tests, csrc/register.cpp, '**/*.md']",
		"triton_paths: [elsewhere]",
		"skip: [design, precision]",
		"preset: optimise-only",
		"rules: {'*/*': off}",
		"rules: {design/*: warning, workflow/*: note}",
		"readme_language: any",
		"devices: [cpu]",
		"precision: {case_timeout: 1ms, tolerances: {'*': {mere: 0.001}, int8: {max_abs: 1}, float16: {mare: 1}}}",
		"overrides: [{operators: [swish, add_rms_norm], chips: [Ascend310P3], skip: [design], rules: {'*/*': off}}]",
		fmt.Sprintf(waiver, "swish"),
		fmt.Sprintf(waiver, "csrc"),
	} {
		for _, base := range []string{"", invalidFile} {
			p := edited(t, base, breaking(configuration))
			if configuration == "devices: [cpu]" { // that the CPU is needed too is no excuse
				p.Shards = p.Shards[1:]
			}
			if got := terms(p); got != want {
				t.Errorf("%s on %q:\ngot  %s\nwant %s", configuration, base, got, want)
			}
		}
	}
}

func TestAFirstConfigurationDoesNotExcuseWhatASharedFileBreaks(t *testing.T) {
	const helper = "csrc/utils/torch_kernel_helper.h"
	for file, want := range map[string]string{
		helper:              "softmax affected pass " + helper + "; swish affected pass " + helper,
		"tests/conftest.py": "softmax changed pass tests/conftest.py; swish changed pass tests/conftest.py",
		"csrc/loose.cpp":    "untested csrc/loose.cpp",
	} {
		p := edited(t, "", func(repo *testrig.Repo) {
			repo.Write(config.FileName, "exclude: [csrc]\ndevices: [cpu]")
			repo.Write(file, "x = 1;\n")
		})
		if describe(p) != want || !slices.Contains(p.Policy.Devices, "npu") {
			t.Errorf("%s: got %q on %v", file, describe(p), p.Policy.Devices)
		}
	}
}

func TestAFirstConfigurationMayAskForMore(t *testing.T) {
	p := edited(t, "", breaking(`
legacy: deny
chips: [Ascend910B4]
runners: {Ascend910B4: {labels: [a2]}}
builds: [{paths: csrc/ops/swish, command: make}]
rules: {report/stale: error}
precision: {mode: strict, tolerances: {float16: {mere: 0.0005}, '*': {mere: 0.0001}}}
overrides: [{operators: swish, performance: {min_speedup: 2}}]
`))
	swish := p.Operators[0].Head
	build, _ := swish.ConfiguredBuild()
	s := swish.Settings()
	got := fmt.Sprintln(p.Policy.Legacy, p.Shards[0].Chip, p.Shards[0].Labels, s.Chip().SoC, build.Command, s.Severity("report/stale"), s.Precision.Mode, len(s.Precision.Tolerances), s.Performance.MinSpeedup)
	if got != "deny Ascend910B4 [a2] Ascend910B4 make error strict 2 2\n" {
		t.Error(got)
	}
}

func TestALargerChipDoesNotMakeRoomForAChangedKernel(t *testing.T) {
	p := edited(t, "", breaking("chips: [Ascend310P3]"))
	if sizes := p.Operators[0].Head.Settings().Chip(); sizes != config.Default().Chip() || p.Shards[0].Chip != "Ascend310P3" {
		t.Errorf("it has the sizes of %s, and runs in %+v", sizes.SoC, p.Shards)
	}
}

func TestAFirstConfigurationAppliesToWhatTheChangeLeavesAlone(t *testing.T) {
	configuration := "devices: [cpu]\nbuilds: [{paths: csrc, command: make}]\noverrides: [{operators: softmax, skip: [precision]}]\n" + fmt.Sprintf(waiver, "softmax")
	alone := edited(t, "", writing(config.FileName, configuration+"exclude: [csrc/ops/swish]"))
	if describe(alone) != "softmax affected pass .opdev.yml" || !reflect.DeepEqual(alone.Policy.Devices, []string{"cpu"}) {
		t.Errorf("alone: %s on %v", describe(alone), alone.Policy.Devices)
	}
	for _, p := range []*Plan{alone, edited(t, "", breaking(configuration))} {
		if softmax := p.Operators[0]; !slices.Equal(softmax.Skips, []string{"precision"}) || len(p.Policy.Waivers) != 1 {
			t.Errorf("%s skips %v, with the waivers %v", softmax.Name, softmax.Skips, p.Policy.Waivers)
		}
	}
}

func TestALibraryCanStartWithoutAnNPU(t *testing.T) {
	repo := testrig.NewRepo(t)
	repo.Write("README.md", "# Operators\n")
	base := repo.Commit("start")
	repo.CopyExamples()
	repo.Write(config.FileName, "devices: [cpu]\nchips: [Ascend310P3]\nskip: [precision]")
	p := planOf(t, repo, base)
	if op := p.Operators[0]; len(p.Shards) != 1 || p.Shards[0].Device != "cpu" || op.Head.Settings().Chip().SoC != "Ascend310P3" || len(op.Skips) > 0 {
		t.Errorf("%+v, and %s skips %v", p.Shards, op.Name, op.Skips)
	}
}

func TestWhatAnInvalidBaseAsksForStays(t *testing.T) {
	p := edited(t, invalidFile+"legacy: deny\ndevices: [cpu]\nrules: {report/stale: error}\nperformance: {min_speedup: 2}\n", breaking("legacy: allow\ndevices: [cpu]"))
	s := p.Operators[0].Head.Settings()
	if got := fmt.Sprintln(p.Policy.Legacy, p.Policy.Devices, s.Severity("report/stale"), s.Performance.MinSpeedup); got != "deny [cpu] error 2\n" {
		t.Error(got)
	}
}

func TestAnOperatorsGlobDoesNotSwallowAnOperatorWithCases(t *testing.T) {
	for _, configuration := range []string{"", "-- .opdev.yml --\nlanguage: en\n"} {
		repo := testrig.NewRepo(t)
		repo.Unpack(library + configuration)
		repo.Write("docs/ops/scale/test/scale-test-cases.md", fenced("SUPPORTED_DTYPES = [torch.float16]\nTEST_SHAPES = [('a', 'b', (1,))]\ndef CPU_REF(x): return x"))
		base := repo.Commit("library")
		repo.Write(config.FileName, "operators: [lib, csrc/kernels]")
		repo.Replace("lib/scale.py", "x, 1", "x, 2")
		p := planOf(t, repo, base)
		if describe(p) != "scale changed pass" || p.Operators[0].Legacy {
			t.Fatal(describe(p))
		}
		if !slices.ContainsFunc(p.Operators[0].Head.Project.Operators(), func(op *project.Operator) bool { return op.Name == "kernels" }) {
			t.Error("the glob that hides nothing does not apply")
		}
	}
}
