package casedata

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"
	"strconv"
	"strings"

	"github.com/ascend-opdev/opdev/internal/documents/testcases"
	"github.com/ascend-opdev/opdev/internal/source/aclnn"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/xslices"
)

// PlainFunction is the Executor of a case whose reference is the PyTorch function that it names.
const PlainFunction = "function"

// notANumber is quoted before JSON is read, since Python writes these bare.
var notANumber = strings.NewReplacer(
	`"-Infinity"`, `"-inf"`, `"Infinity"`, `"inf"`, `"NaN"`, `"nan"`,
	` -Infinity`, ` "-inf"`, ` Infinity`, ` "inf"`, ` NaN`, ` "nan"`, `[-Infinity`, `["-inf"`, `[Infinity`, `["inf"`, `[NaN`, `["nan"`,
	`,-Infinity`, `,"-inf"`, `,Infinity`, `,"inf"`, `,NaN`, `,"nan"`, `:-Infinity`, `:"-inf"`, `:Infinity`, `:"inf"`, `:NaN`, `:"nan"`,
)

func readATK(f *reading, text string) error {
	return eachATKCase(text, func(fields map[string]any, line int) error {
		row, problem := atkRow(fields)
		return f.add(row, line, problem)
	})
}

func eachATKCase(text string, visit func(fields map[string]any, line int) error) error {
	if !json.Valid([]byte(text)) {
		text = notANumber.Replace(text)
	}
	if err := json.Unmarshal([]byte(text), new(json.RawMessage)); err != nil {
		bad, _ := errors.AsType[*json.SyntaxError](err)
		return message.Errorf("line %d is not JSON: %w", 1+strings.Count(text[:bad.Offset], "\n"), err)
	}
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	if opening, _ := decoder.Token(); opening != json.Delim('[') {
		return message.Errorf("it is not a list of cases")
	}
	line, counted := 1, 0
	for decoder.More() {
		start := len(text) - len(strings.TrimLeft(text[decoder.InputOffset():], ", \t\n"))
		line, counted = line+strings.Count(text[counted:start], "\n"), start
		var entry any
		if err := decoder.Decode(&entry); err != nil {
			return err
		}
		fields, _ := numbered(entry).(map[string]any)
		if err := visit(fields, line); err != nil {
			return err
		}
	}
	return nil
}

// numbered gives numbers the types that they have in a cell of TTK's.
func numbered(value any) any {
	switch v := value.(type) {
	case json.Number:
		if whole, err := v.Int64(); err == nil {
			return whole
		}
		fraction, _ := v.Float64() // one that is too large is infinite
		return fraction
	case []any:
		for i := range v {
			v[i] = numbered(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = numbered(v[key])
		}
	}
	return value
}

func textIn(fields map[string]any, key string) string {
	text, _ := fields[key].(string)
	return strings.TrimSpace(text)
}

func atkRow(fields map[string]any) (Row, error) {
	var row Row
	row.Form, row.API, row.Executor = ATK, textIn(fields, "name"), cmp.Or(textIn(fields, "api_type"), PlainFunction)
	row.Function, row.Name = aclnn.Prefix+strings.TrimPrefix(textIn(fields, "aclnn_name"), aclnn.Prefix), textIn(fields, "id")
	if id, ok := fields["id"].(int64); ok {
		row.Name = "id " + strconv.FormatInt(id, 10)
	}
	row.Tolerances = atkTolerances(fields["standard"])
	inputs, ok := fields["inputs"].([]any)
	switch {
	case !ok:
		return row, message.Errorf("the case has no list of inputs")
	case textIn(fields, "expected_error_msg") != "":
		return row, message.Errorf("the case expects an error, and has no result to compare")
	case fields["backward"] == true:
		return row, message.Errorf("the case is one of PyTorch's backward pass")
	}
	for _, input := range inputs {
		argument, err := atkArgument(input)
		if err != nil {
			return row, err
		}
		row.Arguments = append(row.Arguments, argument)
	}
	return row, nil
}

func atkArgument(input any) (Argument, error) {
	_, isList := input.([]any)
	argument := Argument{Kind: Attr, List: isList}
	for _, member := range listOf(input) {
		fields, _ := member.(map[string]any)
		kind := strings.ToLower(textIn(fields, "type"))
		argument.Name, argument.Kind = textIn(fields, "name"), Kind(strings.TrimSuffix(strings.TrimSuffix(kind, "_tuple"), "s"))
		if text := textIn(fields, "range_values"); naming.HasPrefix(text, "(", "[") && argument.Kind != Attr {
			if pair, ok := testcases.Literal(text); ok {
				fields["range_values"] = pair
			}
		}
		item := Item{DType: dtypeName(textIn(fields, "dtype")), Values: exact(fields["range_values"])}
		argument.ForReference = item.DType == "non_param"
		var err error
		switch {
		case argument.Kind != Tensor && argument.Kind != Scalar && argument.Kind != Attr:
			err = message.Errorf("an input has the type %.40q, which opdev does not read", kind)
		case isLeftOut(fields, argument.Kind):
			continue
		case argument.Kind == Tensor:
			item.Shape, err = shapeOf(fields["shape"])
		}
		if err != nil {
			return argument, err
		}
		argument.Items = append(argument.Items, item)
	}
	return argument, nil
}

func isLeftOut(fields map[string]any, kind Kind) bool {
	return xslices.At(listOf(fields["range_values"]), 0) == "default" || kind == Tensor && fields["shape"] == nil
}

// atkTolerances finds the keys such as fp16_error, whose values may be written as "2**-8".
func atkTolerances(standard any) map[string]float64 {
	found := map[string]float64{}
	fields, _ := standard.(map[string]any)
	for key, value := range fields {
		name, isLimit := strings.CutSuffix(key, "_error")
		if text, ok := value.(string); ok && isLimit {
			value, _ = testcases.Literal(text)
		}
		if limit, ok := number(value); ok && isLimit {
			found[dtypeName(name)] = limit
		}
		maps.Copy(found, atkTolerances(value))
	}
	return found
}
