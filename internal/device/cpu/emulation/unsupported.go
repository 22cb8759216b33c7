package emulation

import (
	"cmp"
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

//go:embed vendor_names.txt
var vendorNames string

// vendorHeaders lists how the paths of the headers of CANN and its libraries begin.
const vendorHeaders = `kernel_operator* kernel_struct_* kernel_tiling/* kernel_*_impl.h kernel_*_intf.h lib/* adv_api/* basic_api/* c_api/*
	simt_api/* impl/* ascendc/* catlass/* act/* tla/* pto/* hccl/* shmem* toolchain/* op_kernel/platform_util.h op_kernel/math_util.h`

// whollyEmulated lists the functions that the emulator has in every form, so that a call which fits none is a mistake.
const whollyEmulated = `Add Sub Mul Max Min AllocTensor FreeTensor SetGlobalBuffer GetValue SetValue GetBlockIdx GetBlockNum PipeBarrier`

// headerFolder is in the path of each header that declares the kernel API.
const headerFolder = "/opdev/ascendc/"

// LackingType stands, before the name of a dtype, for a type that kernels do not have here.
const LackingType = "opdev_lacks_"

// Gap is something of the vendor's that the emulator lacks.
type Gap struct {
	What message.Message
	// Name is the header or the name to look for in the source, if there is one.
	Name string
	// OneForm tells that Name is emulated in other forms.
	OneForm bool
}

// Named returns the gap that is a whole header, function or type.
func Named(name string) Gap { return Gap{What: message.Verbatim(name), Name: name} }

// Unsupported reads the output of a failed compilation, made with LC_ALL=C, of a kernel whose files have
// these texts. It returns a vendor API or header that the kernel uses and the emulator lacks,
// or false when the errors are the author's.
func Unsupported(compilerOutput string, sources []string) (Gap, bool) {
	errs := compileErrors(compilerOutput)
	if len(errs) == 0 {
		return Gap{}, false
	}
	missingHeader := regexp.MustCompile(`^(\S+): No such file`)
	for _, e := range errs {
		if match := missingHeader.FindStringSubmatch(e.message); match != nil && listed(vendorHeaders, match[1]) {
			return Named(match[1]), true
		}
		if gap, found := vendorName(cmp.Or(e.unknownName(), e.unexpectedWord())); found {
			return gap, true
		}
	}
	if use, found := constantTilingKey(errs[0]); found {
		return use, true
	}
	// Later errors may only follow from the first.
	if name := errs[0].unknownName(); name != "" {
		return unlistedName(name, readVocabulary(sources), emulatedVocabulary())
	}
	return lackingForm(errs[0])
}

// UnsupportedInHost does the same for the host of an OpDef operator, which is compiled against headers with these texts.
func UnsupportedInHost(compilerOutput string, sources, headers []string) (Gap, bool) {
	errs := compileErrors(compilerOutput)
	if len(errs) == 0 {
		return Gap{}, false
	}
	name := errs[0].unknownName()
	if gap, found := vendorName(name); found || name == "" {
		return gap, found
	}
	author, ours := readVocabulary(sources), everyWordOf(headers)
	author.opensAscendC = true // a host stands in the vendor's namespaces
	if naming.HasPrefix(name, "OP_", "OPS_", "IMPL_", "REGISTER_") && !author.declared[name] && len(ours.resembling(name)) == 0 {
		return Named(name), true
	}
	return unlistedName(name, author, ours)
}

// constantTilingKey recognises a use of the tiling key at compile time. The vendor's build compiles a kernel once for each key.
func constantTilingKey(e compileError) (Gap, bool) {
	for _, macro := range []string{"TILING_KEY_IS", "TILING_KEY_VAR"} {
		switch {
		case strings.Contains(e.message, "in preprocessor expressions") && strings.Contains(e.notes, "'"+macro+"'"):
			return Gap{What: message.New("#if on %s", macro), Name: macro}, true
		case strings.Contains(e.message, "non-'constexpr' function") && strings.Contains(e.message, strings.ToLower(macro)):
			return Gap{What: message.New("%s as a constant", macro)}, true
		}
	}
	return Gap{}, false
}

// unlistedName judges an unknown name by its scope and its spelling.
func unlistedName(qualified string, author, ours vocabulary) (Gap, bool) {
	scopes := strings.Split(qualified, "::")
	name, scopes := scopes[len(scopes)-1], scopes[:len(scopes)-1]
	// Our words in lower case are parameters and fields, which no capitalised name is a slip for.
	slipForOurs := slices.ContainsFunc(ours.resembling(name), func(word string) bool { return capitalised(word) || !capitalised(name) })
	if author.declared[name] || len(author.resembling(name)) > 0 || slipForOurs {
		return Gap{}, false
	}
	// The vendor spells functions and types LikeThis; variables and constants are taken for the author's.
	likeAPI := capitalised(name) && strings.ToUpper(name) != name
	switch {
	case len(scopes) > 0:
		owner := scopes[len(scopes)-1]
		if scopes[0] == "opdev" || owner == "AscendC" || ours.declared[owner] && (scopes[0] == "AscendC" || !author.declared[owner]) {
			return Named(name), true
		}
	case author.readsTiling && strings.Contains(name, "Tiling") && likeAPI:
		return Gap{What: message.New("the generated tiling struct %s", name), Name: name}, true
	case author.opensAscendC && likeAPI && !ours.declared[name]:
		return Named(name), true
	}
	return Gap{}, false
}

func capitalised(name string) bool { return name != "" && unicode.IsUpper(rune(name[0])) }

// lackingForm recognises a use of an emulated function or class that fits none of the forms here.
func lackingForm(e compileError) (Gap, bool) {
	misfit := regexp.MustCompile(`^(?:no matching function|call of overloaded|too (?:many|few) (?:arguments|initializers)|wrong number of template arguments)`)
	inHeader := strings.Contains(e.place, headerFolder)
	ours := strings.Contains(e.notes, headerFolder) || strings.Contains(e.message, "initializers for 'AscendC::")
	// Tensors of different types are a mistake in any form of a call.
	if !inHeader && (!misfit.MatchString(e.message) || !ours || strings.Contains(e.notes, "deduced conflicting types")) {
		return Gap{}, false
	}
	subject := e.message + e.notes
	if inHeader {
		subject = e.context
	}
	_, quoted, _ := strings.Cut(subject, "'")
	quoted, _, _ = strings.Cut(quoted, "'")
	quoted, _, _ = strings.Cut(withoutTemplateArguments(quoted), "(")
	name := quoted[strings.LastIndexAny(quoted, ": ")+1:]
	if name == "" || listed(whollyEmulated, name) {
		return Gap{}, false
	}
	return Gap{What: message.New("this form of %s", name), Name: name, OneForm: true}, true
}

func vendorName(qualified string) (Gap, bool) {
	for _, name := range slices.Backward(strings.Split(qualified, "::")) {
		if dtype, lacking := strings.CutPrefix(name, LackingType); lacking {
			return Named(dtype), true
		}
		if name == "OpdevTilingData" {
			return Gap{What: message.New("GET_TILING_DATA without REGISTER_TILING_DEFAULT")}, true
		}
		if listed(vendorNames, name) {
			return Named(name), true
		}
	}
	return Gap{}, false
}

func listed(list, name string) bool {
	for line := range strings.Lines(list) {
		if !strings.HasPrefix(line, "#") && slices.ContainsFunc(strings.Fields(line), func(entry string) bool { return matches(entry, name) }) {
			return true
		}
	}
	return false
}

func matches(entry, name string) bool {
	if prefix, open := strings.CutSuffix(entry, "*"); open {
		return strings.HasPrefix(name, prefix)
	}
	matched, _ := path.Match(entry, name) // the entries are valid patterns
	return matched
}
