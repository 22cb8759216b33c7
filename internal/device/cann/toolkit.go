// Package cann finds what a runner needs: the CANN toolkit, a Python environment and the devices.
package cann

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/ascend-opdev/opdev/internal/proc/environ"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Toolkit is an activated CANN install.
type Toolkit struct {
	// Script is its set_env.sh, and Home the ASCEND_HOME_PATH that the script sets.
	Script, Home string
	// Version is empty where the install does not state it.
	Version string
	// Env is the environment with the toolkit in it.
	Env []string
}

// Activate finds CANN and runs its set_env.sh on top of env.
func Activate(ctx context.Context, env []string) (*Toolkit, error) {
	script, err := findScript(env)
	if err != nil {
		return nil, err
	}
	// With TRITON_INTERPRET a kernel would run on the CPU.
	env, said, err := source(ctx, environ.Without(env, "ASCEND_HOME_PATH", "TRITON_INTERPRET"), script)
	if err != nil {
		return nil, message.Errorf("%s does not work: %w; reinstall CANN, or set ASCEND_HOME_PATH to another install", script, err)
	}
	home := environ.Get(env, "ASCEND_HOME_PATH")
	if info, err := os.Stat(home); err != nil || !info.IsDir() {
		return nil, message.Errorf("%s does not set ASCEND_HOME_PATH to a folder (it gave %q)%s; reinstall CANN, or set ASCEND_HOME_PATH to another install", script, home, said)
	}
	if environ.Get(env, "ASCEND_RUNTIME_PATH") == "" {
		env = append(env, "ASCEND_RUNTIME_PATH="+filepath.Join(cmp.Or(environ.Get(env, "ASCEND_TOOLKIT_HOME"), home), "runtime"))
	}
	return &Toolkit{Script: script, Home: home, Version: versionIn(home), Env: env}, nil
}

func findScript(env []string) (string, error) {
	for _, variable := range []string{"ASCEND_HOME_PATH", "ASCEND_TOOLKIT_HOME"} {
		home := environ.Get(env, variable)
		if home == "" {
			continue
		}
		// From CANN 8.5 the script is inside the folder; before that it is one level above.
		if _, err := os.Stat(home); err == nil {
			if scripts := scriptsIn(home, ".", "..", "cann", "ascend-toolkit"); len(scripts) > 0 {
				return scripts[0], nil
			}
		}
		switch scripts := scriptsIn(home, "cann-*"); len(scripts) {
		case 0:
			return "", message.Errorf("%s is %s, which has no set_env.sh in or above it; set it to CANN's folder, such as /usr/local/Ascend/cann or /usr/local/Ascend/ascend-toolkit/latest", variable, home)
		case 1:
			return scripts[0], nil
		default:
			return "", message.Errorf("%s is %s, which holds %d CANN releases; set it to one of them, such as %s", variable, home, len(scripts), filepath.Dir(scripts[0]))
		}
	}
	for _, root := range []string{"/usr/local/Ascend", filepath.Join(cmp.Or(environ.Get(env, "HOME"), "/"), "Ascend")} {
		if scripts := scriptsIn(root, "cann", "ascend-toolkit"); len(scripts) > 0 {
			return scripts[0], nil
		}
	}
	return "", message.Errorf("CANN is in neither /usr/local/Ascend nor ~/Ascend; set ASCEND_HOME_PATH to its folder, or use --device cpu on a machine without an NPU")
}

func scriptsIn(dir string, folders ...string) []string {
	var scripts []string
	for _, folder := range folders {
		found, _ := filepath.Glob(filepath.Join(dir, folder, "set_env.sh"))
		scripts = append(scripts, found...)
	}
	return scripts
}

// versionIn does not read compiler/version.info, which holds a component's number and not the release's.
func versionIn(home string) string {
	install := os.DirFS(home)
	files, _ := fs.Glob(install, "*-linux/ascend_toolkit_install.info")
	for _, file := range files {
		data, _ := fs.ReadFile(install, file) // the version is only for the report
		if version := fieldsOf(string(data), "=")["version"]; version != "" {
			return version
		}
	}
	return ""
}
