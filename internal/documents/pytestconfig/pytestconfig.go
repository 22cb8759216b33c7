// Package pytestconfig reads pytest's part of the files that it shares with other tools.
package pytestconfig

import (
	"fmt"
	"path"
	"strings"

	"github.com/BurntSushi/toml"
)

// Names are the files in which pytest looks for its settings, in its order.
var Names = []string{"pytest.toml", ".pytest.toml", "pytest.ini", ".pytest.ini", "pyproject.toml", "tox.ini", "setup.cfg"}

// Settings returns a text that changes when a file's settings for pytest do. It is "" where pytest would pass the file over.
func Settings(name, text string) string {
	// A file that is named after pytest is its configuration even when it is empty.
	var own string
	if strings.Contains(name, "pytest") {
		own = name + "\n"
	}
	switch {
	case path.Ext(name) == ".toml":
		return own + tomlSettings(text, own != "")
	case name == "setup.cfg":
		return section(text, "[tool:pytest]")
	}
	return own + section(text, "[pytest]")
}

func tomlSettings(text string, own bool) string {
	var file struct {
		Pytest map[string]any
		Tool   struct{ Pytest map[string]any }
	}
	if _, err := toml.Decode(text, &file); err != nil {
		return text // pytest stops at it too
	}
	settings := file.Tool.Pytest
	if own {
		settings = file.Pytest
	}
	if settings == nil {
		return ""
	}
	return fmt.Sprint(settings)
}

// section returns the lines of a section of an INI file, without comments.
func section(text, header string) string {
	var lines strings.Builder
	inside := false
	for line := range strings.Lines(text) {
		if strings.HasPrefix(line, "[") {
			inside = strings.HasPrefix(line, header)
		}
		if line = strings.TrimSpace(line); inside && line != "" && line[0] != '#' && line[0] != ';' {
			lines.WriteString(line + "\n")
		}
	}
	return lines.String()
}
