package config

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

var ruleIDs = []string{"catlass/missing-name", "triton/unmasked-tile", "triton/narrow-sum"}

// wholeFile is format version 1, which every later release must read.
const wholeFile = `version: 1
language: zh
operators: ["kernels/*"]
exclude: [old]
chips: [Ascend910B4]
rules:
  triton/*: warning
  triton/narrow-sum: "off"
precision:
  mode: strict
  tolerances: {float16: {mere: 0.002}}
builds:
  - {paths: [csrc], command: make, timeout: 45m}
waivers:
  - {operator: relu, check: precision, reason: a known fault, until: "2027-01-31"}
overrides:
  - operators: [quant_*]
    rules: {catlass/missing-name: note}
    precision:
      tolerances: {"0": {max_abs: 1}}
`

func mustParse(t *testing.T, text string) *Config {
	t.Helper()
	config, err := Parse([]byte(text), ruleIDs)
	if err != nil {
		t.Fatal(err)
	}
	return config
}

func TestOverridesAddToTheRestAndLeaveItAlone(t *testing.T) {
	config := mustParse(t, wholeFile)
	special, plain := config.For("quant_add", "csrc/quant_add"), config.For("add", "csrc/add")
	got := []any{
		special.Severity("catlass/missing-name"), special.Severity("triton/unmasked-tile"), special.Severity("triton/narrow-sum"),
		special.Precision.Mode, len(special.Precision.Tolerances), special.Precision.CaseTimeout,
		plain.Severity("catlass/missing-name"), len(plain.Precision.Tolerances), plain.Chip().VectorCores,
	}
	if diff := cmp.Diff([]any{"note", "warning", "off", "strict", 2, 2 * time.Minute, "", 1, 40}, got); diff != "" {
		t.Error(diff)
	}
}

func TestFormsThatMeanTheSame(t *testing.T) {
	want := mustParse(t, "legacy: deny\nexclude: [old]\nchips: [Ascend910B4]\n")
	for _, text := range []string{
		"\ufefflegacy: deny\r\n\r\nexclude:\r\n  - old\r\n  -\r\nchips: [Ascend910B4]\r\n",
		"---\n# 配置：\nlegacy: DENY\nexclude: ./old/\nchips: ascend910b4\nrules:\nprecision:\n---\n",
		"legacy: deny\nexclude: [/old]\nchips: [Ascend910B4]",
	} {
		if diff := cmp.Diff(want, mustParse(t, text), cmpopts.IgnoreUnexported(Policy{})); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
	for _, text := range []string{"", "# nothing\n", "---\n"} {
		if diff := cmp.Diff(Default(), mustParse(t, text), cmpopts.IgnoreUnexported(Policy{})); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func TestMistakesNameTheirLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"legacy: deny\nprecision:\n  mod: strict":  `:3: unknown key "mod"; the nearest valid key is "mode"`,
		"rules:\n  triton/narow-sum: off":          `:2: unknown rule "triton/narow-sum"; the nearest is "triton/narrow-sum"`,
		"rules: {triton/narrow-sum: fatal}":        "use error, warning, note, off",
		"language：zh":                              "line 1 has full-width punctuation",
		"chips: [Ascend910B4，Ascend910B3]":         "full-width punctuation",
		"chips: [A100]":                            `unknown chip "A100"`,
		"exclude: ['a\\b']":                        "backslash",
		"exclude: ['a[']":                          "not a valid glob",
		"devices: []":                              "at least one",
		"precision: {case_timeout: 30}":            "a time with its unit",
		"performance: {min_speedup: .nan}":         "at least 0",
		"waivers: [{operator: a, check: tests}]":   `needs "reason"`,
		"waivers: [{until: 31/01/2027}]":           "YYYY-MM-DD",
		"legacy: deny\nlegacy: allow":              "already defined",
		"legacy: deny\n---\nlanguage: zh":          "a second YAML document",
		"# \xc5\xe4\xd6\xc3\nlegacy: deny":         "not UTF-8",
		"overrides: &a [{operators: *a}]":          "must be text",
		"precision:\n\tmode: strict":               "line 2",
		"rules: " + strings.Repeat("[", 1_000_000): "depth",
	} {
		if _, err := Parse([]byte(text), ruleIDs); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestAgainstTakesPolicyFromTheBaseAndKeepsItsOperatorsInView(t *testing.T) {
	base := mustParse(t, "operators: [a/*]\nlegacy: deny")
	cfg := mustParse(t, "operators: [b/*]\ntriton_paths: [none]\nexclude: [a]\ncatlass_path: lib").Against(base)
	if diff := cmp.Diff([]any{[]string{"b/*", "a/*"}, 0, 0, "deny", "lib"}, []any{cfg.Operators, len(cfg.TritonPaths), len(cfg.Exclude), cfg.Legacy, cfg.CatlassPath}); diff != "" {
		t.Error(diff)
	}
}

func TestDifferences(t *testing.T) {
	got := Differences("legacy: deny\nprecision: {tolerances: {y: {mere: 0.001}}}", "precision: {tolerances: {y: {mere: 0.5}}}\nexclude: [a]")
	want := []string{"exclude[1] is set to a", "legacy is no longer set to deny", "precision.tolerances.y.mere changes from 0.001 to 0.5"}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(wholeFile)
	f.Add("overrides: &a {operators: x}\nrules: *a")
	f.Fuzz(func(t *testing.T, text string) {
		config, err := Parse([]byte(text), ruleIDs)
		if err == nil && (config.For("quant_x", "x") == nil || len(config.Devices) == 0) {
			t.Error("a valid file gives no settings or no device")
		}
	})
}
