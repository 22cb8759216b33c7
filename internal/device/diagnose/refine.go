package diagnose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/ascend-opdev/opdev/result"
)

func overflowInBytes(d *result.Diagnosis, _ transcript, _ int) {
	var needed, available int64
	if _, err := fmt.Sscanf(d.Message, "ub overflow, requires %d bits while %d", &needed, &available); err == nil {
		d.Cause = fmt.Sprintf("the tile needs %d bytes of a Unified Buffer that has %d", needed/8, available/8)
	}
}

func undefinedSymbol(d *result.Diagnosis, log transcript, at int) {
	library, rest, _ := strings.Cut(log.lines[at], "undefined symbol: ")
	symbol := demangle.Filter(strings.TrimRight(strings.Fields(rest)[0], ","), demangle.NoParams)
	const mismatch = " was built against another torch, torch_npu, CANN or C++ ABI: nothing defines "
	switch {
	case strings.Contains(library, "/Ascend/") || strings.Contains(library, "-packages/"):
		d.Fault, d.Cause, d.Remedy = runner, "a library installed on the runner"+mismatch+symbol, "install versions that belong together; "+RunDoctor
	case slices.Contains([]string{"at", "c10", "torch", "at_npu", "c10_npu", "std"}, strings.Split(symbol, "::")[0]):
		d.Cause, d.Remedy = "the library"+mismatch+symbol, "build with the Python that runs it, take _GLIBCXX_USE_CXX11_ABI from its torch, and link torch_npu"
	default:
		d.Cause = "the library uses " + symbol + ", which nothing defines"
	}
}

// coreException reads the cause, which the runtime prints some lines after the error code.
func coreException(d *result.Diagnosis, log transcript, at int) {
	for _, line := range log.lines[at:min(len(log.lines), at+nearbyLines)] {
		_, detail, found := strings.Cut(line, "errorStr: ")
		if detail, _, _ = strings.Cut(detail, " fixp_error"); found {
			d.Message = cmp.Or(clip(detail), d.Message)
		}
		switch {
		case strings.Contains(line, "ub address out of bounds"):
			d.Cause, d.Remedy = "a tile or an offset exceeds its buffer in UB", "compare each count and offset with the size given to InitBuffer"
		case strings.Contains(line, "VEC instruction is not aligned"):
			d.Cause, d.Remedy = "a vector operand does not start on a 32-byte boundary", "round the offset to a multiple of 32 bytes"
		case strings.Contains(line, "MTE instruction is out of range"):
			d.Cause, d.Remedy = "a copy ran out of bounds", "check the offset and length of the tail block"
		case !found:
			continue
		}
		break
	}
	d.Remedy += "; launches are asynchronous, so run with ASCEND_LAUNCH_BLOCKING=1 to see which call it was"
}

// whoseMemory blames the runner when most of the device is held by other processes.
func whoseMemory(d *result.Diagnosis, log transcript, at int) {
	amount := func(label string) (float64, bool) {
		m := regexp.MustCompile(`([\d.]+) (bytes|KiB|MiB|GiB) ` + label).FindStringSubmatch(log.lines[at])
		if m == nil {
			return 0, false
		}
		n, err := strconv.ParseFloat(m[1], 64)
		return n * map[string]float64{"bytes": 1, "KiB": 1 << 10, "MiB": 1 << 20, "GiB": 1 << 30}[m[2]], err == nil
	}
	total, hasTotal := amount("total capacity")
	free, hasFree := amount("free")
	own, hasOwn := amount("reserved in total")
	switch {
	case !hasTotal || !hasFree || !hasOwn:
	case total-free-own > total/2:
		d.Fault, d.Cause, d.Remedy = runner, "another process holds most of the device's memory", "end the process that `npu-smi info` shows on the device"
	default:
		d.Fault, d.Cause, d.Remedy = change, "this process needs more memory than the device has", "use smaller shapes, or a smaller workspace"
	}
}

// cmakeMessage takes the text, which CMake prints under its heading.
func cmakeMessage(d *result.Diagnosis, log transcript, at int) {
	if at+1 < len(log.lines) && strings.HasSuffix(strings.TrimSpace(log.lines[at]), ":") {
		d.Message = clip(log.lines[at+1])
	}
}

func linesBefore(d *result.Diagnosis, log transcript, at int) {
	d.Excerpt = excerpt(log.lines[max(0, at+1-excerptLines):])
}
