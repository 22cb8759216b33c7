package config

import (
	"cmp"
	"io/fs"
	"maps"
	"path"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/ascend-opdev/opdev/internal/text/textfile"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// Named is an operator, as globs know it.
type Named struct{ Name, Path string }

// Touched is what a change touches or affects.
type Touched struct {
	Operators []Named
	// Sources are its sources that belong to no operator.
	Sources []string
	// Paths are the files and folders of all that.
	Paths []string
	// StartsLibrary means that the base has no operator with code, so that the change may choose the hardware.
	StartsLibrary bool
}

// Floor is the least that is asked of what a change touches.
type Floor struct {
	// Policy is the default one, or what can be read of the base's.
	Policy *Policy
	// Severities are the rules' own, by ID.
	Severities map[string]string
	// Loosens reports whether a tolerance lets more through than the standard does.
	Loosens func(key string, t Tolerance) bool
}

// first is what keeps a first configuration from excusing the change that brings it. A nil one withholds nothing.
type first struct {
	paths, operators map[string]bool
	startsLibrary    bool
	Floor
}

// First returns the configuration for judging the change that brings it, and the keys that it then goes without.
// For what that change touches, it can only ask for more than the defaults and the floor do. Elsewhere it applies whole.
func (c *Config) First(floor Floor, touched Touched) (_ *Config, withheld []string) {
	f := &first{paths: xslices.Set(touched.Paths), operators: map[string]bool{}, startsLibrary: touched.StartsLibrary, Floor: floor}
	subjects := slices.Clone(touched.Operators)
	for _, op := range touched.Operators {
		f.operators[op.Name] = true
	}
	for _, source := range touched.Sources {
		subjects = append(subjects, Named{Path: source})
	}
	if len(subjects) == 0 {
		return c, nil
	}
	limited := *c
	limited.first = f
	limited.Waivers = slices.DeleteFunc(slices.Clone(c.Waivers), func(w Waiver) bool {
		return slices.ContainsFunc(touched.Operators, func(op Named) bool { return Matches([]string{w.Operator}, op.Name, op.Path) })
	})
	if !floor.Policy.AllowsLegacy() {
		limited.Legacy = floor.Policy.Legacy
	}
	if !touched.StartsLibrary {
		limited.Devices = xslices.SortedSet(slices.Concat(c.Devices, floor.Policy.Devices))
	}
	return &limited, c.withheldIn(&limited, subjects, touched.Paths)
}

// withheldIn returns the keys that have another effect in the limited configuration.
func (c *Config) withheldIn(limited *Config, subjects []Named, paths []string) []string {
	keys := map[string]bool{
		"exclude": slices.ContainsFunc(paths, c.Excludes),
		"waivers": len(limited.Waivers) < len(c.Waivers),
		"legacy":  limited.Legacy != c.Legacy,
		"devices": slices.ContainsFunc(limited.Devices, func(device string) bool { return !slices.Contains(c.Devices, device) }),
	}
	for _, subject := range subjects {
		own, strict := c.For(subject.Name, subject.Path), limited.For(subject.Name, subject.Path)
		for key, differs := range map[string]bool{
			"triton_paths":    path.Ext(subject.Path) == ".py" && len(limited.TritonPathsFor(subject.Path)) < len(c.TritonPaths),
			"rules":           !maps.Equal(limited.first.effective(own), limited.first.effective(strict)),
			"chips":           !slices.Equal(own.Chips, strict.Chips) || own.Chip() != strict.Chip(),
			"skip":            len(own.Skip) > 0,
			"preset":          own.Preset != "",
			"readme_language": own.ReadmeLanguage != strict.ReadmeLanguage,
			"precision": own.Precision.Mode != strict.Precision.Mode || own.Precision.CaseTimeout != strict.Precision.CaseTimeout ||
				!maps.Equal(own.Precision.Tolerances, strict.Precision.Tolerances),
			"performance": own.Performance != strict.Performance,
		} {
			keys[key] = keys[key] || differs
		}
	}
	maps.DeleteFunc(keys, func(_ string, withheld bool) bool { return !withheld })
	return slices.Sorted(maps.Keys(keys))
}

// touches reports whether a path is, or lies in, one that the change touches.
func (f *first) touches(name string) bool {
	if f == nil {
		return false
	}
	for !f.paths[name] && name != path.Dir(name) {
		name = path.Dir(name)
	}
	return f.paths[name]
}

func (f *first) names(operator string) bool { return f != nil && f.operators[operator] }

// withoutExcuses returns an operator's settings, less all that asks for less than the defaults or the floor.
func (f *first) withoutExcuses(p *Policy, name, path string) *Settings {
	s, floor, defaults := *p.configured(name, path), f.Policy.configured(name, path), defaultSettings()
	s.Rules = f.strictest(&defaults, floor, &s)
	s.Skip, s.Preset = nil, ""
	// In an override, chips excuses the operator on every other chip.
	s.Chips, s.boundedSizes = p.Chips, !f.startsLibrary
	if s.ReadmeLanguage == "any" {
		s.ReadmeLanguage = defaults.ReadmeLanguage
	}
	if floor.Precision.Mode != defaults.Precision.Mode {
		s.Precision.Mode = floor.Precision.Mode
	}
	s.Precision.Tolerances = maps.Clone(s.Precision.Tolerances)
	maps.DeleteFunc(s.Precision.Tolerances, f.Loosens)
	// A limit that every case exceeds would make each failure look like an old one.
	s.Precision.CaseTimeout = max(s.Precision.CaseTimeout, defaults.Precision.CaseTimeout)
	s.Performance.MinSpeedup = max(s.Performance.MinSpeedup, floor.Performance.MinSpeedup)
	s.Performance.ForbidRegression = s.Performance.ForbidRegression || floor.Performance.ForbidRegression
	return &s
}

// effective returns the severity that each rule has under some settings.
func (f *first) effective(s *Settings) map[string]string {
	severities := map[string]string{}
	for rule, own := range f.Severities {
		severities[rule] = cmp.Or(s.Severity(rule), own)
	}
	return severities
}

// strictest returns the highest severity that each rule has under any of the settings.
func (f *first) strictest(settings ...*Settings) map[string]string {
	rank := func(severity string) int { return slices.Index([]string{"off", "note", "warning", "error"}, severity) }
	highest := map[string]string{}
	for _, s := range settings {
		for rule, severity := range f.effective(s) {
			if rank(severity) > rank(highest[rule]) {
				highest[rule] = severity
			}
		}
	}
	return highest
}

// Salvage returns what a tree's invalid file still says: each top-level key that is valid by itself.
func Salvage(files fs.FS, ruleIDs []string) *Config {
	data, _ := fs.ReadFile(files, FileName) // what cannot be read, decoded or parsed says nothing
	text, _ := textfile.Decode(data)
	source, _ := onlyDocument(text)
	salvaged := Default()
	if source == nil || source.Kind != yaml.MappingNode || len(source.Content) > 2*maxKeys {
		return salvaged
	}
	var kept []*yaml.Node
	for pair := range slices.Chunk(source.Content, 2) {
		more := slices.Concat(kept, pair)
		if config, err := fromSource(&yaml.Node{Kind: yaml.MappingNode, Content: more}, ruleIDs); err == nil {
			salvaged, kept = config, more
		}
	}
	return salvaged
}
