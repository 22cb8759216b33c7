package framework

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/source/syntax"
	"github.com/ascend-opdev/opdev/internal/text/naming"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

// StagedLaunch is what the opening chevrons of a launch are compiled as.
const StagedLaunch = " * ::opdev::host::Chevrons("

// See notes the words of one of the kernel's files.
func (k *Kernel) See(text string) {
	if k.Words == nil {
		k.Words, k.Directives = map[string]bool{}, map[string]bool{}
	}
	tokens := slices.Collect(cpp.Tokens(text))
	for i, token := range tokens {
		k.Words[token.Text] = true
		if i > 0 && tokens[i-1].Kind == syntax.Word && cpp.At(tokens, i+1) == "=" && cpp.At(tokens, i+2) != "=" && isOfLibC(token.Text) {
			k.ownConstants = append(k.ownConstants, token.Text)
		}
	}
	for token := range cpp.Code(text) {
		if token.Kind != syntax.Directive || cpp.Defines(token) != "" {
			continue
		}
		_, condition := syntax.SplitDirective(token.Text)
		for word := range cpp.Code(condition) {
			k.Words[word.Text], k.Directives[word.Text] = true, true
		}
	}
}

// isOfLibC reports whether a name is like the macros of the C library, which the emulator includes and the chip's compiler does not.
func isOfLibC(name string) bool {
	return naming.HasSuffix(name, "_MAX", "_MIN", "_EPSILON") || naming.HasPrefix(name, "M_") || name == "NAN" || name == "INFINITY"
}

// FindEntry reads the kernel's entry from its preprocessed source, and reports whether there is one. It also returns the names of all.
func (k *Kernel) FindEntry(preprocessed string) (found bool, names []string) {
	namespaces := cpp.NamespacesOf(preprocessed)
	hasKeys := strings.Contains(preprocessed, "opdev_key_arguments")
	k.hasOwnStruct = strings.Contains(preprocessed, "using OpdevTilingData")
	for statement := range cpp.Statements(preprocessed) {
		scope := namespaces.At(statement.Tokens[0].Start)
		if slices.Contains(statement.Names(), "opdev_key_arguments") {
			k.KeyScope = scope
		}
		for _, kernel := range statement.Kernels() {
			names = append(names, kernel.Name)
			// Of a template and a function of one name, the template is for a source that declares its keys.
			if kernel.Name != k.KernelName() || !statement.HasBody || len(kernel.Parameters) == 0 || found && statement.IsTemplate() != hasKeys {
				continue
			}
			k.Entry, k.IsType, found = scope+"::"+kernel.Name, statement.TypeParameters(), true
			k.parameters = preprocessed[kernel.Parameters[0].Start:kernel.Parameters[len(kernel.Parameters)-1].End()]
		}
	}
	return found, names
}

// WithoutCLinkage returns the edits that take extern "C" from each entry. A kernel may bear the name of a function of the C library, such as hypot.
func WithoutCLinkage(text string) []textfile.Edit {
	var edits []textfile.Edit
	tokens := slices.Collect(cpp.Tokens(text))
	for i, token := range tokens {
		if token.Text == "extern" && cpp.At(tokens, i+1) == `"C"` && (cpp.At(tokens, i+2) == cpp.EntryMark || cpp.At(tokens, i+3) == cpp.EntryMark) {
			edits = append(edits, textfile.Replace(token.Start, tokens[i+1].End(), ""))
		}
		// CANN never calls the launch that a source may have for its own tests, so that needs no kernel.
		if token.Kind == syntax.Word && strings.HasPrefix(text[token.End():], StagedLaunch) {
			edits = append(edits, textfile.Replace(token.Start, token.End()+len(" *"), ""))
		}
	}
	return edits
}

// DiscardOtherKeys returns the edits that make each `if` on nothing but the tiling key a constant one,
// so that the code of other keys is not compiled.
func DiscardOtherKeys(text string) []textfile.Edit {
	var edits []textfile.Edit
	tokens := slices.Collect(cpp.Tokens(text))
	for i, token := range tokens {
		if token.Text == "if" && cpp.At(tokens, i+1) == "(" && asksOnlyForKeys(tokens[i+2:cpp.Closing(tokens, i+1)]) {
			edits = append(edits, textfile.Insert(token.End(), " constexpr"))
		}
	}
	return edits
}

func asksOnlyForKeys(condition []syntax.Token) bool {
	for i := 0; i < len(condition); i++ {
		if condition[i].Text == "TILING_KEY_IS" {
			i = cpp.Closing(condition, i+1)
		} else if !slices.Contains([]string{"(", ")", "|", "&", "!"}, condition[i].Text) {
			return false
		}
	}
	return len(condition) > 0
}
