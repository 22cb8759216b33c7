package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"

	"github.com/ascend-opdev/opdev/internal/text/message"
)

// Differences describes each value that two configuration files set differently.
func Differences(before, after string) []message.Message {
	old, current := flatten(before), flatten(after)
	keys := slices.AppendSeq(slices.Collect(maps.Keys(old)), maps.Keys(current))
	slices.Sort(keys)
	var differences []message.Message
	for _, key := range slices.Compact(keys) {
		was, had := old[key]
		switch is, has := current[key]; {
		case !had:
			differences = append(differences, message.New("%s is set to %s", key, is))
		case !has:
			differences = append(differences, message.New("%s is no longer set to %s", key, was))
		case was != is:
			differences = append(differences, message.New("%s changes from %s to %s", key, was, is))
		}
	}
	return differences
}

// flatten returns a file's values by paths such as precision.tolerances.float16.mere. An invalid file has none.
func flatten(text string) map[string]string {
	values := map[string]string{}
	var walk func(path string, node *yaml.Node)
	walk = func(path string, node *yaml.Node) {
		switch node.Kind {
		case yaml.MappingNode:
			for pair := range slices.Chunk(node.Content, 2) {
				walk(path+"."+pair[0].Value, pair[1])
			}
		case yaml.SequenceNode:
			for i, item := range node.Content {
				walk(fmt.Sprintf("%s[%d]", path, i+1), item)
			}
		case yaml.AliasNode: // a change of what it stands for shows at the anchor
			values[strings.TrimPrefix(path, ".")] = "*" + node.Value
		case yaml.ScalarNode:
			if node.Tag != nullTag {
				values[strings.TrimPrefix(path, ".")] = node.Value
			}
		}
	}
	if document, _ := onlyDocument(text); document != nil {
		walk("", document)
	}
	return values
}
