package casedata

import (
	"encoding/json"
	"path"
	"strings"
)

const exploredSuffix = "_explored"

// Variant is a row with other tensors or attributes.
type Variant struct {
	// Of is the row's ID.
	Of string `json:"of"`
	Call
}

// UnmarshalJSON keeps integers apart from floats.
func (v *Variant) UnmarshalJSON(data []byte) error {
	type fields Variant
	decoder := json.NewDecoder(strings.NewReader(string(data)))
	decoder.UseNumber()
	return decoder.Decode((*fields)(v))
}

// ExploredFile returns where the variants of a file's rows are kept. It lies beside that file, and has its format.
func ExploredFile(name string) string {
	return strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), exploredSuffix) + exploredSuffix + path.Ext(name)
}

// AddTo returns the text of an ExploredFile, which may be empty, with the variant as its last case.
// source is the text of the row's own file, from which the variant takes all that opdev does not vary.
func (v Variant) AddTo(text string, row Row, source string) (string, error) {
	if IsTTK(row.Path) {
		return v.addToTTK(text, row, source)
	}
	return v.addToATK(text, row, source)
}

// floatIn undoes exact for one number.
func floatIn(value any) (text string, isFloat bool) {
	fields, _ := value.(map[string]any)
	text, isFloat = fields["$float"].(string)
	return text, isFloat
}
