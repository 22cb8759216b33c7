package emulation

import (
	_ "embed"
	"path"
	"regexp"
	"slices"
	"strings"
)

//go:embed vendor_names.txt
var vendorNames string

// vendorHeaders lists how the paths of the headers of CANN and its libraries begin.
const vendorHeaders = `kernel_operator* kernel_struct_* kernel_tiling/* kernel_*_impl.h kernel_*_intf.h lib/* adv_api/* basic_api/* c_api/*
	simt_api/* impl/* ascendc/* catlass/* act/* tla/* pto/* hccl/* shmem* toolchain/* op_kernel/platform_util.h op_kernel/math_util.h`

// partlyEmulated lists the functions that the vendor gives more forms than the emulator has.
const partlyEmulated = `Adds Muls Maxs Mins Compares Select ShiftLeft ShiftRight Duplicate Copy Cast DataCopyPad Broadcast Transpose Sort
	SoftMax SetDeqScale SyncAll InitBuffer DumpTensor Fill GetReduceMaxMinCount`

// Unsupported reads the output of a failed compilation of a kernel, made with LC_ALL=C. It returns the
// name of a vendor API or header that the kernel uses and the emulator lacks, or false when the errors
// are the author's.
func Unsupported(compilerOutput string) (api string, ok bool) {
	missingHeader := regexp.MustCompile(`^(\S+): No such file`)
	// Each way in which g++ says that a name is unknown. The first group is the name.
	unknownName := []*regexp.Regexp{
		regexp.MustCompile(`^'([\w:]+)'(?: in [^']*'[^']*')? (?:was not declared|has not been declared|is not a |does not name)`),
		regexp.MustCompile(`has no member named '(\w+)'`),
		regexp.MustCompile(`^there are no arguments to '(\w+)'`),
		regexp.MustCompile(`incomplete type '(?:const |struct )*([\w:]+)`),
		regexp.MustCompile(`^expected .* before '(\w+)'`),
	}
	noMatch := regexp.MustCompile(`^no matching function for call to '(?:[\w:]*::)?(\w+)[<(]`)

	messages := errorMessages(compilerOutput)
	for _, message := range messages {
		if match := missingHeader.FindStringSubmatch(message); match != nil && listed(vendorHeaders, match[1]) {
			return match[1], true
		}
		for _, pattern := range unknownName {
			if match := pattern.FindStringSubmatch(message); match != nil {
				if name, found := vendorName(match[1]); found {
					return name, true
				}
			}
		}
	}
	// Tensors of different types are a mistake in any form of a call.
	if len(messages) > 0 && !strings.Contains(compilerOutput, "deduced conflicting types") {
		if match := noMatch.FindStringSubmatch(messages[0]); match != nil && listed(partlyEmulated, match[1]) {
			return "this form of " + match[1], true
		}
	}
	return "", false
}

func errorMessages(compilerOutput string) []string {
	var messages []string
	for line := range strings.Lines(compilerOutput) {
		if _, message, found := strings.Cut(line, " error: "); found {
			messages = append(messages, message)
		}
	}
	return messages
}

func vendorName(qualified string) (string, bool) {
	for name := range strings.SplitSeq(qualified, "::") {
		if name == "OpdevTilingData" {
			return "GET_TILING_DATA without REGISTER_TILING_DEFAULT", true
		}
		if listed(vendorNames, name) {
			return name, true
		}
	}
	return "", false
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
