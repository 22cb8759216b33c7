package config

import (
	"maps"
	"path"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/bmatcuk/doublestar/v4"
	"go.yaml.in/yaml/v3"

	"github.com/ascend-opdev/opdev/internal/chip"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

const (
	nullTag = "!!null"
	// maxValues bounds what aliases can expand to.
	maxValues = 100_000
	// maxKeys bounds one mapping, since the YAML library compares each key with every other.
	maxKeys = 1000
)

// validator checks YAML against the tags of the Config types, and rewrites each value in its canonical form.
type validator struct {
	ruleIDs []string
	values  int
}

func (v *validator) value(node *yaml.Node, t reflect.Type, tag reflect.StructTag, name message.Message) error {
	v.values++
	if v.values > maxValues {
		return mistakeAt(node, "more than the limit of %d values; use globs, and fewer aliases", maxValues)
	}
	if node.Kind == yaml.AliasNode {
		*node = *node.Alias
	}
	// "!old" is a tag to YAML, and leaves an empty value.
	if node.Style&yaml.TaggedStyle != 0 && node.Tag != "!!str" {
		return mistakeAt(node, "%q is not understood: a value cannot start with !", node.Tag)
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
		return v.list(node, t, tag, name)
	}
	return v.scalar(node, t, tag, name)
}

func (v *validator) list(node *yaml.Node, t reflect.Type, tag reflect.StructTag, name message.Message) error {
	if node.Kind != yaml.SequenceNode { // one value stands for a list of one
		if node.Kind == yaml.ScalarNode && node.Style == 0 && strings.Contains(node.Value, " ") {
			return notOneItem(node)
		}
		only := *node
		*node = yaml.Node{Kind: yaml.SequenceNode, Tag: "!!seq", Line: node.Line, Content: []*yaml.Node{&only}}
	}
	for _, item := range node.Content {
		if strings.Contains(item.Value, ",") && !strings.Contains(item.Value, "{") {
			return notOneItem(item)
		}
		if err := v.value(item, t.Elem(), tag, name); err != nil {
			return err
		}
	}
	node.Content = slices.DeleteFunc(slices.Clone(node.Content), func(item *yaml.Node) bool { return item.Tag == nullTag })
	return nil
}

func notOneItem(node *yaml.Node) error {
	return mistakeAt(node, `%q is read as one item; write a list as [a, b], or as lines that start with "- "`, node.Value)
}

func (v *validator) mapping(node *yaml.Node, t reflect.Type, tag reflect.StructTag, name message.Message) error {
	if len(node.Content) > 2*maxKeys {
		return mistakeAt(node, "%s has more than the limit of %d keys", name, maxKeys)
	}
	fields := fieldsOf(t)
	keys := slices.Sorted(maps.Keys(fields))
	var kept []*yaml.Node
	lines := map[string]int{}
	for pair := range slices.Chunk(node.Content, 2) {
		key, value := pair[0], pair[1]
		field, known := fields[key.Value]
		switch {
		case key.Kind != yaml.ScalarNode || key.Tag == "!!merge":
			return mistakeAt(key, "a key must be a plain name; write out what an alias or << stands for")
		case t.Kind() == reflect.Map:
			if err := v.check(key, tag.Get("keys")); err != nil {
				return err
			}
			field = reflect.StructField{Type: t.Elem(), Tag: tag}
		case !known:
			return mistakeAt(key, "unknown key %q; the nearest valid key is %q", key.Value, naming.Nearest(key.Value, keys))
		}
		if line := lines[key.Value]; line > 0 {
			return mistakeAt(key, "%q is already defined on line %d; merge the two", key.Value, line)
		}
		lines[key.Value] = key.Line
		key.Tag = "!!str"
		if err := v.value(value, field.Type, field.Tag, message.Verbatim(strconv.Quote(key.Value))); err != nil {
			return err
		}
		if value.Tag != nullTag { // a key without a value keeps its default
			kept = append(kept, key, value)
		}
	}
	node.Content = kept
	for _, key := range keys {
		value := valueOf(node, key)
		if empty := value == nil || value.Value == "" && len(value.Content) == 0; empty && fields[key].Tag.Get("required") != "" {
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

func (v *validator) scalar(node *yaml.Node, t reflect.Type, tag reflect.StructTag, name message.Message) error {
	if enum := tag.Get("enum"); enum != "" {
		values := strings.Split(enum, ",")
		i := slices.IndexFunc(values, func(value string) bool { return strings.EqualFold(value, node.Value) })
		if i < 0 {
			return mistakeAt(node, "%s cannot be %q; use %s", name, node.Value, strings.Join(values, ", "))
		}
		node.Value = values[i]
	}
	decoded := reflect.New(t)
	// The library would cut 2.5 down to a whole number.
	if node.Kind != yaml.ScalarNode || node.Decode(decoded.Interface()) != nil || t.Kind() == reflect.Int && node.Tag != "!!int" {
		return mistakeAt(node, "%s must be %s, not %q", name, message.Fixed(describe(t)), node.Value)
	}
	switch value := decoded.Elem().Interface().(type) {
	case time.Duration:
		if value <= 0 {
			return mistakeAt(node, "%s must be more than zero", name)
		}
	case int:
		return checkBounds(node, float64(value), tag, name)
	case float64:
		return checkBounds(node, value, tag, name)
	case string:
		return v.check(node, tag.Get("check"))
	}
	return nil
}

func checkBounds(node *yaml.Node, number float64, tag reflect.StructTag, name message.Message) error {
	for _, bound := range []struct {
		tag, wording string
		holds        func(limit float64) bool // never for NaN
	}{
		{"min", "at least", func(limit float64) bool { return number >= limit }},
		{"above", "more than", func(limit float64) bool { return number > limit }},
		{"max", "at most", func(limit float64) bool { return number <= limit }},
	} {
		if limit, err := strconv.ParseFloat(tag.Get(bound.tag), 64); err == nil && !bound.holds(limit) {
			return mistakeAt(node, "%s must be %s %v", name, message.Fixed(bound.wording), limit)
		}
	}
	return nil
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
		return "a number, such as 0.001 or 1.5"
	}
	return "text"
}

// check judges a piece of text by its kind. All but prose and shell text is a name, which a stray character would make match nothing.
func (v *validator) check(node *yaml.Node, kind string) error {
	isName := kind != "prose" && kind != "shell"
	if isName && !lookAlike(node.Value).IsZero() || kind == "shell" && strings.ContainsFunc(node.Value, isInvisible) {
		return mistakeAt(node, "%q has a stray character", node.Value)
	}
	if (kind == "glob" || kind == "path") && strings.Contains(node.Value, `\`) {
		return mistakeAt(node, "%s has a backslash; separate folders with /", node.Value)
	}
	switch kind {
	case "glob":
		return cleanGlob(node)
	case "chip":
		c, err := chip.Lookup(node.Value)
		if err != nil {
			return mistakeAt(node, "%v", err)
		}
		node.Value = strings.ToLower(node.Value)
		if node.Value != chip.AnyA2 {
			node.Value = c.SoC
		}
	case "date":
		if _, err := time.Parse(time.DateOnly, node.Value); err != nil {
			return mistakeAt(node, "%q is not a date of the form YYYY-MM-DD", node.Value)
		}
	case "rule":
		node.Value = strings.ToLower(node.Value)
		if !Matches([]string{node.Value}, v.ruleIDs...) {
			return mistakeAt(node, "unknown rule %q; the nearest is %q", node.Value, naming.Nearest(node.Value, v.ruleIDs))
		}
	}
	return nil
}

func cleanGlob(node *yaml.Node) error {
	glob := strings.TrimSpace(node.Value)
	switch {
	case strings.HasPrefix(glob, "!"):
		return mistakeAt(node, "%q starts with !, and a glob cannot be negated; name what is meant", glob)
	case glob == "" || strings.ContainsFunc(glob, unicode.IsControl) || !doublestar.ValidatePattern(path.Clean(glob)):
		return mistakeAt(node, "%q is not a valid glob", glob)
	}
	node.Tag, node.Value = "!!str", path.Clean(strings.TrimLeft(glob, "/"))
	return nil
}
