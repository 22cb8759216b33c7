package config

import (
	"errors"
	"io"
	"io/fs"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// Files is a tree of files that can list a folder without reading what is in it.
type Files interface {
	fs.FS
	Children(dir string) (files, dirs []string)
}

// Load reads the configuration of a tree, whose rules may name the given IDs. Without a file it returns the defaults.
func Load(files Files, ruleIDs []string) (*Config, error) {
	data, err := fs.ReadFile(files, FileName)
	switch {
	case err == nil:
		return Parse(data, ruleIDs)
	case !errors.Is(err, fs.ErrNotExist):
		return nil, err
	}
	names, _ := files.Children(".")
	for _, name := range names {
		if isMisnamed(files, name, ruleIDs) {
			return nil, &Error{Mistake: message.New("not found, and %q is not read; rename it to exactly %s", name, FileName)}
		}
	}
	return Default(), nil
}

// Parse reads the contents of .opdev.yml. Its error is an *Error.
func Parse(data []byte, ruleIDs []string) (*Config, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, &Error{Mistake: message.Of(err)}
	}
	config, err := decode(text, ruleIDs)
	if err != nil {
		return nil, explained(err, text)
	}
	return config, nil
}

func decode(text string, ruleIDs []string) (*Config, error) {
	source, err := onlyDocument(text)
	if source == nil || err != nil {
		return Default(), err
	}
	return fromSource(source, ruleIDs)
}

func fromSource(source *yaml.Node, ruleIDs []string) (*Config, error) {
	config := Default()
	v := validator{ruleIDs: ruleIDs}
	if err := v.value(source, reflect.TypeFor[Config](), "", message.New("the file")); err != nil {
		return nil, err
	}
	if err := source.Decode(config); err != nil {
		return nil, err
	}
	if len(config.Devices) == 0 {
		return nil, mistakeAt(valueOf(source, "devices"), `"devices" needs at least one device`)
	}
	config.source = source
	return config, nil
}

// onlyDocument returns the one YAML document that is not empty, or nil.
func onlyDocument(text string) (*yaml.Node, error) {
	var found *yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return found, nil
		case err != nil:
			return nil, err
		case document.Content[0].Tag == nullTag:
		case found != nil:
			return nil, mistakeAt(&document, `a second YAML document follows the first; remove the "---" between them`)
		default:
			found = document.Content[0]
		}
	}
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}
