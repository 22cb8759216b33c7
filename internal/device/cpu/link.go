package cpu

import (
	"context"
	"debug/elf"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/ascend-opdev/opdev/internal/project"
)

// hostLibrary links host objects. It returns the symbols that neither they, PyTorch nor the system define.
func (b *build) hostLibrary(ctx context.Context, objects []string) (library string, undefined []string, err error) {
	flags := []string{"-shared", "-Wl,-Bsymbolic,-z,defs,--warn-unresolved-symbols,--no-demangle,--warn-once"}
	library, err = b.product(ctx, "host.so", slices.Concat(flags, objects), func(path string) error {
		ending := b.gxx(ctx, filepath.Dir(path), flags, []string{"-o", path}, objects, b.torchLibraries("torch_cpu", "c10"), []string{"-ldl"})
		if ending.Err != nil {
			return linkFailure(ending)
		}
		return os.WriteFile(path+".log", []byte(ending.Output), 0o644)
	})
	if err != nil {
		return "", nil, err
	}
	log, err := os.ReadFile(library + ".log")
	for line := range strings.Lines(string(log)) {
		if _, symbol, ok := strings.Cut(line, "undefined reference to "); ok {
			undefined = append(undefined, strings.Trim(symbol, "`'\n"))
		}
	}
	return library, undefined, err
}

// unresolved returns the symbols that are wanted, or that the kernels want, and that no library defines.
func unresolved(wanted, kernels, others []string) ([]string, error) {
	defined := map[string]bool{}
	for _, library := range slices.Concat(kernels, others) {
		file, err := elf.Open(library)
		if err != nil {
			return nil, err
		}
		symbols, err := file.DynamicSymbols()
		file.Close()
		if err != nil {
			return nil, err
		}
		for _, symbol := range symbols {
			switch {
			case symbol.Section != elf.SHN_UNDEF:
				defined[symbol.Name] = true
			// The system's libraries give their symbols a version.
			case slices.Contains(kernels, library) && symbol.Library == "" && elf.ST_BIND(symbol.Info) == elf.STB_GLOBAL:
				wanted = append(wanted, symbol.Name)
			}
		}
	}
	wanted = slices.DeleteFunc(slices.Clone(wanted), func(symbol string) bool { return defined[symbol] })
	slices.Sort(wanted)
	return slices.Compact(wanted), nil
}

// joined returns a library that only loads the others, which then find each other's symbols.
func (b *build) joined(ctx context.Context, libraries []string) (string, error) {
	return b.product(ctx, "operator.so", slices.Clone(libraries), func(path string) error {
		return own(b.gxx(ctx, filepath.Dir(path), []string{"-shared", "-Wl,--no-as-needed", "-o", path}, libraries))
	})
}

// definers returns the sources, not yet built, that may define a symbol.
func (b *build) definers(ctx context.Context, symbol string, built []string) ([]string, error) {
	if kernel, ok := strings.CutPrefix(symbol, launcherPrefix); ok {
		_, place := placeOfWord(b.root.Project, built, func(word string) bool { return word == kernel || word == symbol })
		_, source, err := b.findEntry(ctx, kernel, place)
		if slices.Contains(built, source) {
			return nil, err
		}
		return []string{source}, err
	}
	name := baseName(symbol)
	for _, source := range b.candidates(name) {
		if text, _ := b.root.Project.Text(source); !slices.Contains(built, source) && defines(text, name) {
			return []string{source}, nil
		}
	}
	return nil, nil
}

// candidates returns the kernel root's translation units that hold a name, the operator's own first.
func (b *build) candidates(name string) []string {
	p := b.root.Project
	var first, rest []string
	for _, source := range p.Files.Under(b.root.Dir) {
		if !project.IsCpp(source) || project.IsHeader(source) || project.IsTest(source) || p.Ignored(source) {
			continue
		}
		// Read directly, so that an unreadable file elsewhere is not held against this operator.
		if data, err := p.Files.ReadFile(source); err != nil || !strings.Contains(string(data), name) {
			continue
		}
		if b.op != nil && slices.Contains(b.op.Sources(), source) {
			first = append(first, source)
		} else {
			rest = append(rest, source)
		}
	}
	return append(first, rest...)
}

// baseName returns a symbol's name in the source, without its scopes, template arguments and parameters.
func baseName(symbol string) string {
	name := demangle.Filter(symbol, demangle.NoParams, demangle.NoTemplateParams)
	name, _, _ = strings.Cut(name, "[abi:")
	return strings.TrimPrefix(name[strings.LastIndexAny(name, ": ")+1:], "~")
}

// defines reports whether source gives a function of this name a body, or a variable a value.
func defines(text, name string) bool {
	tokens := codeTokens(text)
	for i, token := range tokens {
		if token.Text != name {
			continue
		}
		next := i + 1
		if textAt(tokens, next) == "(" {
			next = closing(tokens, next) + 1
		}
		if slices.Contains([]string{"{", "const", "noexcept", ":", "="}, textAt(tokens, next)) && textAt(tokens, next+1) != ":" {
			return true
		}
	}
	return false
}
