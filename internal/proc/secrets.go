package proc

import (
	"slices"
	"strings"
)

// Scrub returns env without secrets, without the files through which a step talks to a CI runner,
// and without the variables that would point a child's git at this repository's index.
func Scrub(env []string) []string {
	return slices.DeleteFunc(append([]string{}, env...), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return Withholds(name)
	})
}

var secretWords = []string{"TOKEN", "SECRET", "SECRETS", "PASSWORD", "PASSWD", "CREDENTIAL", "CREDENTIALS", "KEY", "APIKEY", "JWT", "PAT", "AUTH"}

var withheldNames = []string{
	"CI_REPOSITORY_URL", // holds the job token
	"GITHUB_ENV", "GITHUB_PATH", "GITHUB_OUTPUT", "GITHUB_STATE", "GITHUB_STEP_SUMMARY",
	"ATOMGIT_ENV", "ATOMGIT_PATH", "ATOMGIT_OUTPUT", "ATOMGIT_STEP_SUMMARY",
	"JSONBODY", // Gitee's webhook, with its password, as its plugin for Jenkins passes it
	"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_OBJECT_DIRECTORY", "GIT_PREFIX",
	"GIT_ASKPASS", "GIT_CONFIG_COUNT", "GIT_CONFIG_PARAMETERS",
}

// Withholds reports whether Scrub removes a variable.
func Withholds(name string) bool {
	name = strings.ToUpper(name)
	if slices.Contains(withheldNames, name) || strings.HasPrefix(name, "INPUT_") || strings.HasPrefix(name, "GIT_CONFIG_VALUE_") {
		return true
	}
	return slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool { return slices.Contains(secretWords, word) })
}
