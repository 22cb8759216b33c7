package project

import "testing"

func TestBuildStyles(t *testing.T) {
	const options = "case $1 in --pkg | --soc=* | --ops=*) ;; esac\n"
	p := projectOf(t, map[string]string{
		"whole/build.sh":           options,
		"split/build.sh":           "source \"${SCRIPT_DIR}/scripts/options.sh\"\r\nmain\r\n",
		"split/scripts/options.sh": options,
		"own/build.sh":             "source /usr/local/Ascend/set_env.sh\ncmake --build build\n",
		"own/unused.sh":            options,
		"made/build.sh":            "cmake --build build_out\n",
		"made/CMakePresets.json":   "{}",
	})
	for dir, want := range map[string]BuildStyle{"whole": LibraryBuild, "split": LibraryBuild, "own": OwnBuild, "made": ProjectBuild} {
		if got := p.BuildStyle(dir); got != want {
			t.Errorf("%s: got %d, want %d", dir, got, want)
		}
	}
}
