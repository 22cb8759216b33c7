package cmake

import (
	"fmt"
	"strings"
	"testing"
)

var cmakeTexts = map[string]string{
	"SET(a b;c \"d e;f\")":                    "set a|b|c|d e|f",
	"a(#[[ b\n) ]] c) #[=[ ]] d()\n]=] e(f)":  "a c, e f",
	"##[[\na(b)\n#]]":                         "a b",
	"#[ a(\nb(c) # [[\nd()":                   "b c, d ",
	"# a \\\nb(c)":                            "b c",
	"a(\"# ) \\\" b\" c\\#d e#f\n)":           `a # ) \" b|c\#d|e`,
	"a([[# ) \"]] [==[ ]] ]==] [b] c[[d]])":   `a # ) "| ]] |[b]|c[[d]]`,
	"a(-DX=\"b c\" d\"#\") if ((e) OR f) g(h": `a -DX="b c"|d|#, if e|OR|f, g h`,
	"a(b) #[[ c(d)":                           "a b",
}

func TestCommands(t *testing.T) {
	for text, want := range cmakeTexts {
		var got []string
		for command := range Commands(text) {
			var args []string
			for _, arg := range command.Args {
				args = append(args, arg.Text)
			}
			got = append(got, command.Name+" "+strings.Join(args, "|"))
		}
		if strings.Join(got, ", ") != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

// Each argument is where it says, and a file without its comments has the same commands.
func FuzzCommands(f *testing.F) {
	for text := range cmakeTexts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		read := func(text string) (all string) {
			for command := range Commands(text) {
				all += fmt.Sprint(command.Name, command.Args, command.Open, command.Close, command.IsConditional())
				for _, arg := range command.Args {
					if !strings.HasPrefix(text[arg.Start:], arg.Text) || arg.Line != 1+strings.Count(text[:arg.Start], "\n") {
						t.Errorf("%+v is not there", arg)
					}
				}
			}
			return all
		}
		if whole, code := read(text), read(Code(text)); whole != code {
			t.Errorf("%s became %s", whole, code)
		}
	})
}
