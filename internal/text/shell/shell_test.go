package shell

import (
	"os/exec"
	"testing"
)

func TestTheShellReadsBackWhatIsQuoted(t *testing.T) {
	for _, text := range []string{"", "a/b-c.d", "a b", `it's "$HOME" \ *`, "`id`", "~", "if", "算子\u3000库", "it's\n\t$x", "\xcb\xe3"} {
		got, err := exec.CommandContext(t.Context(), "sh", "-c", "printf '[%s]' "+Quote(text)+" end").Output()
		if err != nil || string(got) != "["+text+"][end]" {
			t.Errorf("%q comes back as %q, %v", text, got, err)
		}
	}
}

func TestCodeLeavesOutOnlyComments(t *testing.T) {
	for script, want := range map[string]string{
		"#!/bin/sh\na # 注释 \\\nb":                   "\na \nb",
		"a $# ${#b} '#c' d#e # f":                   "a $# ${#b} '#c' d#e ",
		"if a; then # b\n c\n # d\nfi\n# e\n":       "if a; then \n c\n \nfi\n\n",
		"cat <<E # a\n# b\nE\nx=( # c\n d # e\n)\n": "cat <<E \n# b\nE\nx=( \n d \n)\n",
		"case a in # b\n c) ;; # d\nesac":           "case a in \n c) ;; \nesac",
		"if a # never closed":                       "if a # never closed",
	} {
		if got := Code(script); got != want {
			t.Errorf("%q gives %q, want %q", script, got, want)
		}
	}
}
