package doctor

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/ascend-opdev/opdev/internal/device/diagnose"
	"github.com/ascend-opdev/opdev/internal/proc"
	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/run/performance"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// sectionLimit bounds each log or capture in a saved report.
const sectionLimit = 64 << 10

// shownVariables are the beginnings of the only names whose values are saved.
var shownVariables = []string{"ASCEND_", "SOC_VERSION", "OPDEV_", "PATH", "LD_LIBRARY_PATH", "PYTHONPATH", "CONDA_PREFIX", "CONDA_DEFAULT_ENV", "VIRTUAL_ENV", "TRITON_"}

// Transcript returns what the doctor saw as text for a bug report, without secrets, the home folder or the host's name.
func (r *Report) Transcript(ctx context.Context, version string) string {
	var text strings.Builder
	fmt.Fprintf(&text, "opdev %s on %s/%s\n\n", version, runtime.GOOS, runtime.GOARCH)
	for _, check := range r.checks {
		fmt.Fprintln(&text, check.line())
	}
	text.WriteString("\n== environment\n")
	shown := map[string]string{}
	for _, entry := range proc.Scrub(r.env) {
		if name, value, _ := strings.Cut(entry, "="); naming.HasPrefix(name, shownVariables...) {
			shown[name] = value
		}
	}
	for _, name := range slices.Sorted(maps.Keys(shown)) {
		fmt.Fprintf(&text, "%s=%s\n", name, shown[name])
	}
	for _, args := range [][]string{{"npu-smi", "info"}, {"npu-smi", "info", "-m"}} {
		fmt.Fprintf(&text, "\n== %s\n", strings.Join(args, " "))
		if err := proc.Run(ctx, proc.Command{Args: args, Env: r.env, Limit: time.Minute, Stdout: &text, Stderr: &text}); err != nil {
			fmt.Fprintln(&text, err)
		}
	}
	// Secrets go before a section is cut, or the cut could leave part of one.
	hide := r.redactor()
	saved := hide(text.String())
	for _, glob := range []string{diagnose.LogsDir + "/*", performance.CapturesDir + "/*/*"} {
		files, _ := filepath.Glob(filepath.Join(r.options.OutDir, glob))
		for _, file := range files {
			if data, _ := os.ReadFile(file); len(data) > 0 {
				section := hide(string(data))
				if len(section) > sectionLimit {
					section = section[:sectionLimit/2] + "\n[cut]\n" + section[len(section)-sectionLimit/2:]
				}
				saved += fmt.Sprintf("\n== %s\n%s", strings.TrimPrefix(file, r.options.OutDir+"/"), section)
			}
		}
	}
	return strings.ToValidUTF8(saved, "\uFFFD")
}

// redactor hides the value of each variable that children are not given, wherever it turns up, and passwords in URLs.
func (r *Report) redactor() func(string) string {
	const shortestSecret = 6
	hidden := map[string]string{}
	for _, entry := range slices.Concat(r.options.Env, r.env) {
		if name, value, _ := strings.Cut(entry, "="); len(value) >= shortestSecret && proc.Withholds(name) {
			hidden[value] = "[hidden]"
		}
	}
	if home := environ.Get(r.env, "HOME"); len(home) > 1 {
		hidden[home] = "~"
	}
	if host, _ := os.Hostname(); len(host) >= shortestSecret {
		hidden[host] = "[host]"
	}
	var pairs []string
	for _, value := range slices.SortedFunc(maps.Keys(hidden), func(a, b string) int { return len(b) - len(a) }) {
		pairs = append(pairs, value, hidden[value])
	}
	values, userInURL := strings.NewReplacer(pairs...), regexp.MustCompile(`://[^/\s]+@`)
	return func(text string) string { return userInURL.ReplaceAllString(values.Replace(text), "://[hidden]@") }
}
