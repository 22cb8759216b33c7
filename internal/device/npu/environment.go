package npu

import (
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/ascend-opdev/opdev/internal/config"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// blinding has the variables that tests and cases never run with, and what each would do.
var blinding = map[string]message.Message{
	"TRITON_INTERPRET":              message.New("run Triton kernels on the CPU"),
	"PYTORCH_NO_NPU_MEMORY_CACHING": message.New("keep opdev from finding outputs that are not written"),
	"PYTHONOPTIMIZE":                message.New("switch off assert statements"),
	"TORCH_NPU_WARNING_DISABLE":     hidesFallbacks,
	"TORCH_NPU_DISABLED_WARNING":    hidesFallbacks,
	"TORCH_CPP_LOG_LEVEL":           hidesFallbacks,
	"RANK":                          hidesFallbacks,
}

var hidesFallbacks = message.New("hide that torch_npu runs an operator on the CPU")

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
func withheld(spec config.Build) (warnings []message.Message) {
	for _, name := range slices.Sorted(maps.Keys(spec.Env)) {
		if proc.Withholds(name) {
			warnings = append(warnings, message.New("%s of the build's `env` is not passed on, since its name is like a secret's; set it in the build's command", name))
		} else if effect := blinding[name]; !effect.IsZero() {
			warnings = append(warnings, message.New("%s of the build's `env` is not given to tests and cases, since it can %s", name, effect))
		}
	}
	return warnings
}
