package config

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/ascend-opdev/opdev/internal/repo/view"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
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
		"---\n---\nlegacy:\tdeny\rexclude: ' old '\rchips: [Ascend910B4,]\r...\r",
		"{\"legacy\": \"deny\", \"exclude\": [\"old\"], \"chips\": [\"Ascend910B4\"]}",
		"legacy: deny\nexclude: [/old]\nchips: [Ascend910B4]",
	} {
		if diff := cmp.Diff(want, mustParse(t, text), cmpopts.IgnoreUnexported(Policy{}, Settings{})); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
	for _, text := range []string{"", "# nothing\n", "---\n"} {
		if diff := cmp.Diff(Default(), mustParse(t, text), cmpopts.IgnoreUnexported(Policy{}, Settings{})); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func TestMistakesNameTheirLineAndCause(t *testing.T) {
	for text, want := range map[string]string{
		"legacy: deny\nprecision:\n  mod: strict":             `:3: unknown key "mod"; the nearest valid key is "mode"`,
		"rules:\n  triton/narow-sum: off":                     `:2: unknown rule "triton/narow-sum"; the nearest is "triton/narrow-sum"`,
		"rules: {triton/narrow-sum: fatal}":                   "use error, warning, note, off",
		"language：zh":                                         "line 1 has the full-width or curly '：'",
		"chips: [Ascend910B4，Ascend910B3]":                    "needs ASCII punctuation",
		"chips: [A100]":                                       `unknown chip "A100"`,
		"exclude: ['a\\b']":                                   "backslash",
		"exclude: ['a[']":                                     "not a valid glob",
		"devices: []":                                         "at least one",
		"precision: {case_timeout: 30}":                       "a time with its unit",
		"performance: {min_speedup: .nan}":                    "at least 0",
		"waivers: [{operator: a, check: tests}]":              `needs "reason"`,
		"waivers: [{until: 31/01/2027}]":                      "YYYY-MM-DD",
		"legacy: deny\nlegacy: allow":                         `:2: "legacy" is already defined on line 1`,
		"legacy: deny\n---\nlanguage: zh":                     "a second YAML document",
		"# \xc5\xe4\xd6\xc3\nlegacy: deny":                    "not UTF-8",
		"overrides: &a [{operators: *a}]":                     "must be text",
		"precision:\n\tmode: strict":                          "line 2 has a tab",
		"legacy: deny\n---\n---\nlanguage: zh":                ":3: a second YAML document",
		"exclude: [a，b]":                                      "line 1 has the full-width or curly '，'",
		"exclude:\n  - “old”":                                 "line 2 has the full-width or curly '“'",
		"exclude: [old\u00a0]":                                "invisible character U+00A0",
		"precision:\n\u3000mode: strict":                      "invisible character U+3000",
		"precision: {tolerances: {float16\u200b: {mere: 1}}}": "invisible character U+200B",
		"runners: {ascend910b: {labels: [a、b]}}":              "'、'",
		"exclude: a, b":                                       "is read as one item",
		"exclude:\n  - a,b":                                   "is read as one item",
		"exclude:\n  -a\n  -b":                                "is read as one item",
		"exclude: [*.py]":                                     "starts with *, which needs quotes",
		"exclude:\n  - !keep":                                 "cannot start with !",
		"exclude: ['!keep']":                                  "cannot be negated",
		`exclude: ["csrc\third"]`:                             "a backslash in quotes",
		`exclude: ["csrc\old"]`:                               "a backslash in quotes",
		`builds: [{paths: a, dir: csrc\a}]`:                   "separate folders with /",
		"legacy:\u00a0deny\nlanguage: zh":                     "line 1 has the invisible character U+00A0",
		"tests: [{operators: a, command: pytest\u00a0a.py}]":  "U+00A0",
		"```yaml\nlegacy: deny\n```":                          "a Markdown fence",
		"legacy:deny":                                         "no space after its colon",
		"rules: {triton/*: note, TRITON/*: error}":            "already defined",
		"overrides: [&a {operators: a}, {<<: *a}]":            "a key must be a plain name",
		"performance: {min_speedup: 10%}":                     "must be a number, such as",
		"performance: {timed_calls: 7.5}":                     "a whole number",
		"performance: {timed_calls: 1001}":                    "at most 1000",
		"precision: {tolerances: {y: {mere: 0}}}":             "more than 0",
		"rules: {" + strings.Repeat("a: b, ", 1001) + "}":     "limit of 1000 keys",
		"exclude: &a [" + strings.Repeat("a,", 1000) + "]\ntests: [" + strings.Repeat("{operators: *a, command: b},", 100) + "]": "limit of 100000 values",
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
	got := Differences("legacy: deny\nprecision: {tolerances: {y: {mere: 0.001}}}", "---\n---\nprecision: {tolerances: {y: {mere: 0.5}}}\noperators: &a [a]\nexclude: *a\nskip:")
	want := []string{"exclude is set to *a", "legacy is no longer set to deny", "operators[1] is set to a", "precision.tolerances.y.mere changes from 0.001 to 0.5"}
	if diff := cmp.Diff(fmt.Sprintf("%q", want), fmt.Sprintf("%q", got)); diff != "" {
		t.Error(diff)
	}
}

func TestTheTopFolderMatchesEverything(t *testing.T) {
	for _, glob := range []string{".", "./", "/"} {
		if !Matches(mustParse(t, "builds: [{paths: ["+glob+"]}]").Builds[0].Paths, "csrc/ops/add") {
			t.Errorf("%q matches no operator", glob)
		}
	}
}

func TestFreeTextMayHaveAnyPunctuation(t *testing.T) {
	config := mustParse(t, "waivers: [{operator: a, check: tests, reason: 机器坏了，“暂时”, until: 2027-01-31}]\ntests: {operators: 'a/{b,c}', command: echo 好，好}")
	if config.Waivers[0].Reason != "机器坏了，“暂时”" || config.Tests[0].Command != "echo 好，好" {
		t.Errorf("got %+v and %+v", config.Waivers, config.Tests)
	}
}

func TestAMisnamedFileIsNotIgnored(t *testing.T) {
	load := func(name, text string) error {
		_, err := Load(view.New([]string{name}, func(string) ([]byte, error) { return []byte(text), nil }), ruleIDs)
		return err
	}
	for _, name := range []string{".opdev.yaml", ".Opdev.yml", ".OPDEV.YAML", ".opdev.yml.txt", ".opdev.yml.yml", ".opdev.yml ", "opdev.yml", "_opdev.yml", "。opdev。yml", "．ｏｐｄｅｖ.yml"} {
		if mistake, ok := errors.AsType[*Error](load(name, "legacy: deny")); !ok || !strings.Contains(mistake.Error(), name+`" is not read`) {
			t.Errorf("%s: got %v", name, mistake)
		}
	}
	for name, text := range map[string]string{
		".opdev.yml.example": "legacy: deny", ".opdev.yml.1": "legacy: deny", ".opdev-ci.yml": "legacy: deny", "ci/opdev.yml": "legacy: deny",
		"opdev.yml": "stages: [test]",
	} {
		if err := load(name, text); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
}

// FuzzParse wants an *Error, or a usable configuration whose changes the report can list.
func FuzzParse(f *testing.F) {
	f.Add(wholeFile)
	f.Add("overrides: &a {operators: x}\nrules: *a")
	f.Add("exclude: &a [./b/, ~]\noperators: *a\n---\n")
	f.Fuzz(func(t *testing.T, text string) {
		config, err := Parse([]byte(text), ruleIDs)
		if err != nil {
			if _, ok := errors.AsType[*Error](err); !ok {
				t.Errorf("%v is no *Error", err)
			}
			return
		}
		if config.For("quant_x", "x").Precision.CaseTimeout <= 0 || len(config.Devices) == 0 {
			t.Error("a valid file gives no time limit or no device")
		}
		if !cmp.Equal(Default(), config, cmpopts.IgnoreUnexported(Policy{}, Settings{}), cmpopts.EquateEmpty()) {
			if decoded, _ := textfile.Decode([]byte(text)); len(Differences("", decoded)) == 0 {
				t.Error("the file sets something, and the report would not say so")
			}
		}
	})
}
