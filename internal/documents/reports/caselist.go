package reports

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/dtype"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/pattern"
)

// MostListed is how many lines of an operator's lists are read, not counting comments and empty ones.
const MostListed = 64

// ErrNotJSON marks a line of a list that is not JSON at all.
var ErrNotJSON = message.Errorf("it is not JSON")

// CaseList is a list of performance cases in JSON Lines.
type CaseList struct {
	// Lines end with the first that is past MostListed.
	Lines []Listed
}

// Listed is a line of a CaseList.
type Listed struct {
	Line int
	// Err says why the line cannot be used.
	Err    error
	ID     string
	Shape  []int64
	Dtype  string
	Params map[string]any
	// Tensors has the shape of every tensor argument, where the line gives them all.
	Tensors [][]int64
}

// ParseCaseList reads a list. A line that cannot be used spoils no other.
func ParseCaseList(text string) *CaseList {
	list, number := &CaseList{}, 0
	for line := range strings.Lines(text) {
		number++
		if line = strings.Trim(line, ", \t\n"); isAside(line) {
			continue
		}
		listed, err := parseListed(line)
		listed.Line, listed.Err = number, err
		list.Lines = append(list.Lines, listed)
		if len(list.Lines) > MostListed {
			break
		}
	}
	return list
}

// labels are keys that describe a case and are not its parameters.
var labels = []string{"id", "case", "case_id", "name", "desc", "description", "category", "note", "shape", "dtype", "inputs"}

// isAside reports whether a line is empty, a comment, or a bracket that makes the lines a JSON array.
func isAside(line string) bool {
	return strings.TrimSpace(line) == "" || line == "[" || line == "]" || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}

// parseListed reads either of the workflows' forms: a shape and a dtype with parameters beside them, or a list of inputs.
func parseListed(line string) (Listed, error) {
	var row struct {
		ID     any
		Shape  []int64
		DType  string
		Inputs []struct {
			Name, Type, DType string
			Shape             []int64
			Value             any
		}
	}
	var c Listed
	line = withoutTrailingCommas(line)
	if err := cmp.Or(decodeLine(line, &row), decodeLine(line, &c.Params)); err != nil {
		return Listed{}, message.Errorf(`%w; write each case on one line, as {"shape": [8, 128], "dtype": "float16"}`, err)
	}
	maps.DeleteFunc(c.Params, func(key string, _ any) bool { return slices.Contains(labels, strings.ToLower(key)) })
	c.ID, _ = row.ID.(string)
	for _, input := range row.Inputs {
		switch {
		case input.Type != "attr" && input.Shape != nil:
			c.Tensors = append(c.Tensors, input.Shape)
			if row.Shape == nil {
				row.Shape, row.DType = input.Shape, input.DType
			}
		case input.Value != nil:
			c.Params[input.Name] = input.Value
		}
	}
	c.Shape, c.Dtype = row.Shape, dtype.Name(row.DType)
	switch {
	case c.Shape == nil || slices.ContainsFunc(c.Shape, func(size int64) bool { return size <= 0 }):
		return Listed{}, message.Errorf(`it needs a "shape" of positive sizes`)
	case row.DType == "":
		return Listed{}, message.Errorf(`it needs a "dtype", such as "float16"`)
	case c.Dtype == "":
		return Listed{}, message.Errorf(`its "dtype" %q is not one of PyTorch's`, row.DType)
	}
	return c, nil
}

// decodeLine keeps numbers as they are written, since Python tells 2 from 2.0.
func decodeLine(line string, target any) error {
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.UseNumber()
	err := decoder.Decode(target)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return message.Errorf("%s cannot be a JSON %s", message.First(message.Verbatim(strings.ToLower(wrong.Field)), message.New("a case")), wrong.Value)
	} else if err != nil {
		return message.Errorf("%w (%w)", ErrNotJSON, err)
	}
	if rest := strings.TrimLeft(line[decoder.InputOffset():], ", \t"); !isAside(rest) {
		return message.Errorf("more follows its first case")
	}
	return nil
}

// withoutTrailingCommas drops a comma before a closing bracket, which Python allows and JSON does not.
func withoutTrailingCommas(line string) string {
	return stringOrTrailingComma().ReplaceAllString(line, "$1$2")
}

var stringOrTrailingComma = pattern.Lazy(`("(?:[^"\\]|\\.)*")|,\s*([]}])`)
