// Package config reads .opdev.yml. The struct tags are the one description of its keys:
// `doc` explains a key, `enum` lists its values, `check` names the kind of its text and `keys` that of a map's keys,
// and `min`, `above` and `max` bound a number.
package config

import (
	"slices"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/ascend-opdev/opdev/internal/chip"
)

// FileName is the configuration's name at the top of the repository.
const FileName = ".opdev.yml"

const allowLegacy = "allow"

// Config is the whole configuration.
type Config struct {
	Version   int `yaml:"version" enum:"1" doc:"The format version."`
	Locations `yaml:",inline"`
	Policy    `yaml:",inline"`
}

// Locations says where things are and how they are built. Against a base, these are the change's.
type Locations struct {
	Operators    []string `yaml:"operators" check:"glob" doc:"Globs of further folders that are operators."`
	Registration []string `yaml:"registration" check:"glob" doc:"Globs of further files that register operators."`
	TritonPaths  []string `yaml:"triton_paths" check:"glob" doc:"Globs of the Python files whose Triton kernels are for Ascend. By default their content decides."`
	CatlassPath  string   `yaml:"catlass_path" check:"path" doc:"Where the Catlass clone is, from the kernel root."`
	Builds       []Build  `yaml:"builds" doc:"How operators are built for the NPU. By default, the kernel root's build.sh with the SoC."`
	Tests        []Test   `yaml:"tests" doc:"The tests of operators that have no tests/test_<op>.py."`
	Shims        string   `yaml:"shims" check:"path" doc:"A folder of stand-ins for the Python modules that a CPU machine lacks. Only the CPU device uses it."`
	Model        Model    `yaml:"model" doc:"An OpenAI-compatible endpoint for the generators."`
}

// Policy decides what passes. Against a base, it is the base's.
type Policy struct {
	Language  string            `yaml:"language" enum:"en,zh" doc:"The language of messages and reports."`
	Exclude   []string          `yaml:"exclude" check:"glob" doc:"Globs of paths that opdev leaves alone."`
	Legacy    string            `yaml:"legacy" enum:"allow,deny" doc:"Whether an old operator without runnable cases may change as unverified."`
	Devices   []string          `yaml:"devices" enum:"npu,cpu" doc:"The devices whose results the gate is owed."`
	Runners   map[string]Runner `yaml:"runners" keys:"chip" doc:"The runners of each chip."`
	Waivers   []Waiver          `yaml:"waivers" doc:"Failures that are let through for a time."`
	Overrides []Override        `yaml:"overrides" doc:"Settings for some operators. Later entries win."`
	Settings  `yaml:",inline"`

	// source is the file's top-level mapping, from which For builds fresh settings.
	source *yaml.Node
	// first is set where the policy comes with the change that it judges.
	first *first
}

// Settings is the part of the policy that can differ between operators.
type Settings struct {
	Rules          map[string]string `yaml:"rules" keys:"rule" enum:"error,warning,note,off" doc:"Severities by rule ID, or by a glob such as triton/*."`
	Chips          []string          `yaml:"chips" check:"chip" doc:"The SoCs that the gate requires; in an override, those that the operators support. ascend910b is any Atlas A2. The first gives the sizes for rules and for the CPU device."`
	Skip           []string          `yaml:"skip" enum:"design,cases,code,review,readme,precision,performance" doc:"Phases that are not owed. Each shows as skipped in every report."`
	Preset         string            `yaml:"preset" enum:"documents-only,code-only,optimise-only,no-verification" doc:"A named set of Triton stages to skip."`
	ReadmeLanguage string            `yaml:"readme_language" enum:"zh,en,any" doc:"The language of an operator's README."`
	Precision      Precision         `yaml:"precision" doc:"How outputs are compared."`
	Performance    Performance       `yaml:"performance" doc:"How speed is measured, and what is required of it."`

	// boundedSizes keeps a chip with more room than the default from giving the sizes.
	boundedSizes bool
}

// Override changes the settings of some operators.
type Override struct {
	Operators []string `yaml:"operators" check:"glob" required:"true" doc:"Globs of operator names or paths."`
	Settings  `yaml:",inline"`
}

// Waiver lets one check of one operator through until a date.
type Waiver struct {
	Operator string `yaml:"operator" check:"glob" required:"true" doc:"The operator's name or path."`
	Check    string `yaml:"check" enum:"checks,build,tests,precision,performance" required:"true" doc:"The stage that may fail. On the CPU, precision covers the tests too."`
	Device   string `yaml:"device" enum:"cpu,npu" doc:"The one device on which it holds. By default both."`
	Reason   string `yaml:"reason" check:"prose" required:"true" doc:"Why; the report shows it."`
	Until    string `yaml:"until" check:"date" required:"true" doc:"The last day on which it holds, as YYYY-MM-DD in UTC."`
}

// Holds reports whether the waiver is still in force.
func (w Waiver) Holds(now time.Time) bool { return now.UTC().Format(time.DateOnly) <= w.Until }

// Default returns the configuration of a repository without a file.
func Default() *Config {
	return &Config{
		Version:   1,
		Locations: Locations{CatlassPath: "catlass"},
		Policy:    Policy{Language: "en", Legacy: allowLegacy, Devices: []string{"npu"}, Settings: defaultSettings()},
	}
}

func defaultSettings() Settings {
	return Settings{ReadmeLanguage: "zh", Precision: defaultPrecision(), Performance: defaultPerformance()}
}

// Against returns the configuration for judging a change: its own locations under the base's policy.
func (c *Config) Against(base *Config) *Config {
	locations := c.Locations
	// No operator that the base knew may drop out of view.
	locations.Operators = slices.Concat(c.Operators, base.Operators)
	locations.Registration = slices.Concat(c.Registration, base.Registration)
	locations.TritonPaths = nil
	if len(base.TritonPaths) > 0 {
		locations.TritonPaths = slices.Concat(c.TritonPaths, base.TritonPaths)
	}
	return &Config{Version: c.Version, Locations: locations, Policy: base.Policy}
}

// AllowsLegacy reports whether an old operator without runnable cases may change as unverified.
func (p *Policy) AllowsLegacy() bool { return p.Legacy == allowLegacy }

// For returns the settings of the operator with this name and path. The caller must not change them.
func (p *Policy) For(name, path string) *Settings {
	if p.first.touches(path) || p.first.names(name) {
		return p.first.withoutExcuses(p, name, path)
	}
	return p.configured(name, path)
}

// Excludes reports whether opdev leaves a file alone.
func (p *Policy) Excludes(name string) bool {
	return Matches(p.Exclude, name) && !p.first.touches(name)
}

// TritonPathsFor returns the globs that decide whether a module's Triton kernels are for Ascend. Without any, its content decides.
func (c *Config) TritonPathsFor(module string) []string {
	if c.first.touches(module) && !Matches(c.TritonPaths, module) {
		return nil
	}
	return c.TritonPaths
}

func (p *Policy) configured(name, path string) *Settings {
	var layers []*yaml.Node
	for i, override := range p.Overrides {
		if Matches(override.Operators, name, path) {
			layers = append(layers, valueOf(p.source, "overrides").Content[i])
		}
	}
	if len(layers) == 0 {
		return &p.Settings
	}
	settings := defaultSettings()
	for _, layer := range slices.Insert(layers, 0, p.source) {
		_ = layer.Decode(&settings) // Parse has decoded the same nodes
	}
	return &settings
}

// Chip returns the chip whose sizes apply.
func (s *Settings) Chip() chip.Chip {
	if len(s.Chips) > 0 {
		if c, err := chip.Lookup(s.Chips[0]); err == nil && (!s.boundedSizes || c.UB <= chip.Default().UB) {
			return c
		}
	}
	return chip.Default()
}

// Severity returns the configured severity of a rule, "off", or "" where none is configured.
// The most specific key wins.
func (s *Settings) Severity(rule string) string {
	if severity, ok := s.Rules[rule]; ok {
		return severity
	}
	best := ""
	for glob := range s.Rules {
		if (len(glob) > len(best) || len(glob) == len(best) && glob < best) && Matches([]string{glob}, rule) {
			best = glob
		}
	}
	return s.Rules[best]
}

// Matches reports whether a glob matches one of the names, or a folder that holds it.
func Matches(globs []string, names ...string) bool {
	for _, glob := range globs {
		for _, name := range names {
			if glob == "." || doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name) {
				return true
			}
		}
	}
	return false
}
