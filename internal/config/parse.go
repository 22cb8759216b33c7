package config

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"reflect"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ascend-opdev/opdev/internal/textfile"
)

// Error is a mistake in the configuration.
type Error struct {
	Line    int
	Message string
}

func (e *Error) Error() string {
	if e.Line == 0 {
		return FileName + ": " + e.Message
	}
	return fmt.Sprintf("%s:%d: %s", FileName, e.Line, e.Message)
}

// Load reads the configuration of a tree, whose rules may name the given IDs. Without a file it returns the defaults.
func Load(files fs.FS, ruleIDs []string) (*Config, error) {
	data, err := fs.ReadFile(files, FileName)
	if errors.Is(err, fs.ErrNotExist) {
		return Default(), nil
	}
	if err != nil {
		return nil, err
	}
	return Parse(data, ruleIDs)
}

// Parse reads the contents of .opdev.yml. Its error is an *Error.
func Parse(data []byte, ruleIDs []string) (*Config, error) {
	text, err := textfile.Decode(data)
	if err != nil {
		return nil, &Error{Message: err.Error()}
	}
	config, err := decode(text, ruleIDs)
	if err == nil {
		return config, nil
	}
	mistake, ok := errors.AsType[*Error](err)
	if !ok {
		mistake = &Error{Message: strings.TrimPrefix(err.Error(), "yaml: ")}
	}
	for i, line := range strings.Split(text, "\n") {
		if code, _, _ := strings.Cut(line, "#"); (mistake.Line == 0 || mistake.Line == i+1) && strings.ContainsAny(code, "：，【】“”\u3000") {
			mistake.Message += fmt.Sprintf("; line %d has full-width punctuation where YAML needs ASCII", i+1)
			break
		}
	}
	return nil, mistake
}

func decode(text string, ruleIDs []string) (*Config, error) {
	config := Default()
	var document, second yaml.Node
	decoder := yaml.NewDecoder(strings.NewReader(text))
	if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
		return config, nil
	} else if err != nil {
		return nil, err
	}
	if err := decoder.Decode(&second); !errors.Is(err, io.EOF) && (err != nil || second.Content[0].Tag != nullTag) {
		return nil, &Error{Line: second.Line, Message: `a second YAML document follows the first; remove the "---" between them`}
	}
	config.source = document.Content[0]
	v := validator{ruleIDs: ruleIDs}
	if err := v.value(config.source, reflect.TypeFor[Config](), "", "the file"); err != nil {
		return nil, err
	}
	if err := config.source.Decode(config); err != nil {
		return nil, err
	}
	if len(config.Devices) == 0 {
		return nil, mistakeAt(valueOf(config.source, "devices"), `"devices" needs at least one device`)
	}
	return config, nil
}

func valueOf(mapping *yaml.Node, key string) *yaml.Node {
	for i := 0; i < len(mapping.Content); i += 2 {
		if mapping.Content[i].Value == key {
			return mapping.Content[i+1]
		}
	}
	return nil
}
