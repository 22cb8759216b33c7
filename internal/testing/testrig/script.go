package testrig

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
)

// Scripts runs the testscript files of a folder, with opdev's programs on PATH. Each starts in $WORK/repo,
// an empty repository, and has these commands too:
//
//	exit CODE PROGRAM ARG...   run a program that must end with this code
//	examples                   copy the example library here
//	replace FILE OLD NEW       edit a file, which must hold OLD; \n in NEW is a line break
//	need PROGRAM               skip, or in CI fail, without it
func Scripts(t *testing.T, dir string, env ...string) {
	t.Helper()
	programs := Programs(t)
	testscript.Run(t, testscript.Params{
		Dir: dir,
		Setup: func(e *testscript.Env) error {
			e.Cd = filepath.Join(e.WorkDir, "repo")
			e.Vars = append(append(e.Vars, GitEnv...), env...)
			e.Setenv("PATH", programs+string(filepath.ListSeparator)+e.Getenv("PATH"))
			e.Setenv("HOME", filepath.Join(e.WorkDir, "home"))
			e.Values[scriptT{}] = e.T()
			e.Setenv("PROGRAMS", programs)
			e.Setenv("GIT_CEILING_DIRECTORIES", e.WorkDir)
			if err := os.MkdirAll(e.Cd, 0o755); err != nil {
				return err
			}
			_, err := git(e.Cd, "init", "-q", "-b", "main")
			return err
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exit":    scriptExit,
			"replace": scriptReplace,
			"examples": func(ts *testscript.TestScript, _ bool, _ []string) {
				ts.Check(copyExamples(ts.MkAbs(".")))
			},
			"need": func(ts *testscript.TestScript, _ bool, args []string) {
				if ts.Exec("sh", "-c", `command -v "$0"`, args[0]) == nil {
					return
				}
				if required() {
					ts.Fatalf("%s is required but missing", args[0])
				}
				ts.Value(scriptT{}).(testscript.T).Skip(args[0] + " is missing")
			},
		},
	})
}

// scriptT is the key of a script's own T.
type scriptT struct{}

func scriptExit(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	if err := ts.Exec(args[1], args[2:]...); err != nil {
		exit, ok := errors.AsType[*exec.ExitError](err)
		if !ok {
			ts.Fatalf("%v", err)
		}
		code = exit.ExitCode()
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func scriptReplace(ts *testscript.TestScript, _ bool, args []string) {
	text := ts.ReadFile(args[0])
	if !strings.Contains(text, args[1]) {
		ts.Fatalf("%s does not hold %q", args[0], args[1])
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), []byte(strings.ReplaceAll(text, args[1], strings.ReplaceAll(args[2], `\n`, "\n"))), 0o644))
}
