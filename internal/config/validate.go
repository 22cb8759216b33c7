package config

import (
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/spelling"
)

const (
	nullTag = "!!null"
	// maxValues bounds what aliases can expand to.
	maxValues = 100_000
)

// validator checks YAML against the tags of the Config types, and rewrites each value in its canonical form.
type validator struct {
	ruleIDs []string
	values  int
}

func mistakeAt(node *yaml.Node, format string, args ...any) error {
	return &Error{Line: node.Line, Message: fmt.Sprintf(format, args...)}
}

func (v *validator) value(node *yaml.Node, t reflect.Type, tag reflect.StructTag, name string) error {
	if v.values++; v.values > maxValues {
		return mistakeAt(node, "more than %d values", maxValues)
	}
	if node.Kind == yaml.AliasNode {
		*node = *node.Alias
	}
	if node.Tag == nullTag {
		return nil
	}
	switch t.Kind() {
	case reflect.Struct, reflect.Map:
		if node.Kind != yaml.MappingNode {
			return mistakeAt(node, `%s must hold "key: value" lines`, name)
		}
		return v.mapping(node, t, tag, name)
	case reflect.Slice:
		if node.Kind != yaml.SequenceNode { // one value stands for a list of one
			only := *node
			*node = yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Line: node.Line, Content: []*yaml.Node{&only}}
		}
		node.Content = slices.DeleteFunc(node.Content, func(item *yaml.Node) bool { return item.Tag == nullTag })
		for _, item := range node.Content {
			if err := v.value(item, t.Elem(), tag, name); err != nil {
				return err
			}
		}
		return nil
	}
	return v.scalar(node, t, tag, name)
}

func (v *validator) mapping(node *yaml.Node, t reflect.Type, tag reflect.StructTag, name string) error {
	fields := fieldsOf(t)
	var kept []*yaml.Node
	for i := 0; i < len(node.Content); i += 2 {
		key, value := node.Content[i], node.Content[i+1]
		field, known := fields[key.Value]
		if t.Kind() == reflect.Map {
			if err := v.check(key, tag.Get("keys")); err != nil {
				return err
			}
			field, key.Tag = reflect.StructField{Type: t.Elem(), Tag: tag}, "!!str"
		} else if !known {
			return mistakeAt(key, "unknown key %q; the nearest valid key is %q", key.Value, spelling.Nearest(key.Value, slices.Sorted(maps.Keys(fields))))
		}
		if err := v.value(value, field.Type, field.Tag, strconv.Quote(key.Value)); err != nil {
			return err
		}
		if value.Tag != nullTag { // a key without a value keeps its default
			kept = append(kept, key, value)
		}
	}
	node.Content = kept
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		if value := valueOf(node, key); fields[key].Tag.Get("required") != "" && (value == nil || value.Value == "" && len(value.Content) == 0) {
			return mistakeAt(node, "this entry of %s needs %q", name, key)
		}
	}
	return nil
}

// fieldsOf returns a struct's fields by their YAML keys, those of embedded structs included.
func fieldsOf(t reflect.Type) map[string]reflect.StructField {
	if t.Kind() != reflect.Struct {
		return nil
	}
	fields := map[string]reflect.StructField{}
	for _, field := range reflect.VisibleFields(t) {
		if key, _, _ := strings.Cut(field.Tag.Get("yaml"), ","); key != "" {
			fields[key] = field
		}
	}
	return fields
}

func (v *validator) scalar(node *yaml.Node, t reflect.Type, tag reflect.StructTag, name string) error {
	if enum := tag.Get("enum"); enum != "" {
		values := strings.Split(enum, ",")
		i := slices.IndexFunc(values, func(value string) bool { return strings.EqualFold(value, node.Value) })
		if i < 0 {
			return mistakeAt(node, "%s cannot be %q; use %s", name, node.Value, strings.Join(values, ", "))
		}
		node.Value = values[i]
	}
	decoded := reflect.New(t)
	if node.Kind != yaml.ScalarNode || node.Decode(decoded.Interface()) != nil {
		return mistakeAt(node, "%s must be %s, not %q", name, describe(t), node.Value)
	}
	if limit, ok := decoded.Elem().Interface().(time.Duration); ok && limit <= 0 {
		return mistakeAt(node, "%s must be more than zero", name)
	}
	if least, err := strconv.ParseFloat(tag.Get("min"), 64); err == nil {
		if number := decoded.Elem().Convert(reflect.TypeFor[float64]()).Float(); !(number >= least) { // NaN fails too
			return mistakeAt(node, "%s must be at least %v", name, least)
		}
	}
	return v.check(node, tag.Get("check"))
}

func describe(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[time.Duration]():
		return "a time with its unit, such as 90s or 30m"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Int:
		return "a whole number"
	case t.Kind() == reflect.Float64:
		return "a number"
	}
	return "text"
}

func (v *validator) check(node *yaml.Node, kind string) error {
	switch kind {
	case "glob":
		if strings.Contains(node.Value, `\`) {
			return mistakeAt(node, "%q has a backslash; separate folders with /", node.Value)
		}
		if node.Value == "" || !doublestar.ValidatePattern(node.Value) {
			return mistakeAt(node, "%q is not a valid glob", node.Value)
		}
		node.Value = path.Clean(strings.TrimPrefix(node.Value, "/"))
	case "chip":
		c, err := chip.Lookup(node.Value)
		if err != nil {
			return mistakeAt(node, "%v", err)
		}
		if node.Value = strings.ToLower(node.Value); node.Value != chip.AnyA2 {
			node.Value = c.SoC
		}
	case "date":
		if _, err := time.Parse(time.DateOnly, node.Value); err != nil {
			return mistakeAt(node, "%q is not a date of the form YYYY-MM-DD", node.Value)
		}
	case "rule":
		node.Value = strings.ToLower(node.Value)
		if !Matches([]string{node.Value}, v.ruleIDs...) {
			return mistakeAt(node, "unknown rule %q; the nearest is %q", node.Value, spelling.Nearest(node.Value, v.ruleIDs))
		}
	}
	return nil
}
