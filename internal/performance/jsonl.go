package performance

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/dtype"
	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/textfile"
)

// mostLines is how many lines of an operator's JSONL files are read, not counting comments and empty ones.
const mostLines = 64

// listed is a line of the operator's JSONL file.
type listed struct {
	// place is the file and line.
	place  string
	id     string
	shape  []int64
	dtype  string
	params map[string]any
	// tensors has the shape of every tensor argument, where the line gives them all.
	tensors [][]int64
}

// labels are keys that describe a case and are not its parameters.
var labels = []string{"id", "case", "case_id", "name", "desc", "description", "category", "note", "shape", "dtype", "inputs"}

// listedCases reads the operator's JSONL files. A line that cannot be used is reported, and the document makes up for it.
func listedCases(op *project.Operator, warn func(format string, args ...any)) []listed {
	var cases []listed
	left := mostLines
	for _, path := range op.PerformanceCases() {
		text, ok := op.Project.Text(path)
		if !ok {
			warn("%s cannot be read, so the cases come from the test-case document; save it as UTF-8, in at most %d MiB", path, textfile.MaxSize>>20)
		}
		number := 0
		for line := range strings.Lines(text) {
			number++
			if line = strings.Trim(line, ", \t\n"); isAside(line) {
				continue
			}
			place := fmt.Sprintf("%s:%d", path, number)
			if left--; left < 0 {
				warn("%s and the lines after it are not timed: the limit is %d cases", place, mostLines)
				return cases
			}
			if c, err := parseListed(line); err != nil {
				warn("%s is not timed: %v", place, err)
			} else {
				c.place = place
				cases = append(cases, c)
			}
		}
	}
	return cases
}

// isAside reports whether a line is empty, a comment, or a bracket that makes the lines a JSON array.
func isAside(line string) bool {
	return strings.TrimSpace(line) == "" || line == "[" || line == "]" || strings.HasPrefix(line, "#") || strings.HasPrefix(line, "//")
}

// parseListed reads either of the workflows' forms: a shape and a dtype with parameters beside them, or a list of inputs.
func parseListed(line string) (listed, error) {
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
	var c listed
	if err := cmp.Or(decodeLine(line, &row), decodeLine(line, &c.params)); err != nil {
		return listed{}, fmt.Errorf(`%w; write each case on one line, as {"shape": [8, 128], "dtype": "float16"}`, err)
	}
	maps.DeleteFunc(c.params, func(key string, _ any) bool { return slices.Contains(labels, strings.ToLower(key)) })
	c.id, _ = row.ID.(string)
	for _, input := range row.Inputs {
		switch {
		case input.Type != "attr" && input.Shape != nil:
			if c.tensors = append(c.tensors, input.Shape); row.Shape == nil {
				row.Shape, row.DType = input.Shape, input.DType
			}
		case input.Value != nil:
			c.params[input.Name] = input.Value
		}
	}
	c.shape, c.dtype = row.Shape, dtype.Name(row.DType)
	switch {
	case c.shape == nil || slices.ContainsFunc(c.shape, func(size int64) bool { return size <= 0 }):
		return listed{}, errors.New(`it needs a "shape" of positive sizes`)
	case row.DType == "":
		return listed{}, errors.New(`it needs a "dtype", such as "float16"`)
	case c.dtype == "":
		return listed{}, fmt.Errorf(`its "dtype" %q is not one of PyTorch's`, row.DType)
	}
	return c, nil
}

// decodeLine keeps numbers as they are written, since Python tells 2 from 2.0.
func decodeLine(line string, target any) error {
	decoder := json.NewDecoder(strings.NewReader(line))
	decoder.UseNumber()
	err := decoder.Decode(target)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		return fmt.Errorf("%s cannot be a JSON %s", cmp.Or(strings.ToLower(wrong.Field), "a case"), wrong.Value)
	} else if err != nil {
		return fmt.Errorf("it is not JSON (%w)", err)
	}
	if rest := strings.TrimSpace(line[decoder.InputOffset():]); !isAside(rest) {
		return errors.New("more follows its first case")
	}
	return nil
}
