package opdef

import (
	"cmp"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/schema"
)

// schemaTypes are the types of attributes as a schema spells them.
var schemaTypes = map[string]string{
	"Int": "int", "Float": "float", "Bool": "bool", "String": "str",
	"ListInt": "int[]", "ListFloat": "float[]", "ListBool": "bool[]", "ListListInt": "int[][]",
}

// schemaWords are the tokens of a default that a schema spells otherwise.
var schemaWords = map[string]string{"{": "[", "}": "]", ",": ", ", "true": "True", "false": "False"}

// Schema returns the definition as a call: its inputs and then its attributes, in declared order.
func (d *Def) Schema() *schema.Schema {
	s := &schema.Schema{Name: d.Name}
	written := map[string]bool{}
	for _, p := range d.Own(Output) {
		s.Returns = append(s.Returns, p.argument())
		written[p.Name] = true
	}
	for _, p := range append(d.Own(Input), d.Own(Attr)...) {
		argument := p.argument()
		argument.Mutable = p.Role == Input && written[p.Name]
		s.Arguments = append(s.Arguments, argument)
	}
	return s
}

func (p *Port) argument() schema.Argument {
	switch {
	case p.Role != Attr && p.Presence == Optional:
		return schema.Argument{Name: p.Name, Type: "Tensor?", Default: "None"}
	case p.Role != Attr && p.Presence == Dynamic:
		return schema.Argument{Name: p.Name, Type: "Tensor[]"}
	case p.Role != Attr:
		return schema.Argument{Name: p.Name, Type: "Tensor"}
	}
	argument := schema.Argument{Name: p.Name, Type: schemaTypes[p.Type]}
	for token := range cpp.Tokens(p.Default) {
		// A number loses its suffix. That of 1.f is a token of its own.
		if strings.Trim(token.Text, "0123456789efFuUlL") == "" && (token.Text[0] <= '9' || strings.HasSuffix(argument.Default, ".")) {
			token.Text = strings.TrimRight(token.Text, "fFuUlL")
		}
		argument.Default += cmp.Or(schemaWords[token.Text], token.Text)
	}
	return argument
}
