package npu

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
)

// blinding has the variables that tests and cases never run with, and what each would do.
var blinding = map[string]string{
	"TRITON_INTERPRET":              "run Triton kernels on the CPU",
	"PYTORCH_NO_NPU_MEMORY_CACHING": "keep opdev from finding outputs that are not written",
	"PYTHONOPTIMIZE":                "switch off assert statements",
	"TORCH_NPU_WARNING_DISABLE":     hidesFallbacks,
	"TORCH_NPU_DISABLED_WARNING":    hidesFallbacks,
	"TORCH_CPP_LOG_LEVEL":           hidesFallbacks,
	"RANK":                          hidesFallbacks,
}

const hidesFallbacks = "hide that torch_npu runs an operator on the CPU"

// environment returns the variables of a build. The configured ones come last, and $NAME in them stands for the value before.
func (n *npu) environment(spec config.Build, settings ...string) []string {
	before := slices.Concat(n.python.Env, settings, []string{
		"SOC_VERSION=" + n.chip.SoC,
		"TRITON_CACHE_DIR=" + filepath.Join(n.options.WorkDir, "triton-cache"),
		"PYTHONDONTWRITEBYTECODE=1",
	})
	env := slices.Clone(before)
	for _, name := range slices.Sorted(maps.Keys(spec.Env)) {
		env = append(env, name+"="+os.Expand(spec.Env[name], func(name string) string { return environ.Get(before, name) }))
	}
	return env
}

// runEnvironment returns the variables with which a build's operators run.
func (n *npu) runEnvironment(spec config.Build, packages []string) []string {
	return withPackages(environ.Without(n.environment(spec), slices.Collect(maps.Keys(blinding))...), packages)
}

// withheld warns of the configured variables that some children are not given.
func withheld(spec config.Build) (warnings []string) {
	for _, name := range slices.Sorted(maps.Keys(spec.Env)) {
		if proc.Withholds(name) {
			warnings = append(warnings, name+" of the build's `env` is not passed on, since its name is like a secret's; set it in the build's command")
		} else if effect := blinding[name]; effect != "" {
			warnings = append(warnings, name+" of the build's `env` is not given to tests and cases, since it can "+effect)
		}
	}
	return warnings
}
