package diagnose

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/ianlancetaylor/demangle"

	"github.com/ascend-opdev/opdev/internal/device/outcome"
	"github.com/ascend-opdev/opdev/internal/text/message"
)

func overflowInBytes(d *outcome.Diagnosis, _ transcript, _ int) {
	var needed, available int64
	if _, err := fmt.Sscanf(d.Message.String(), "ub overflow, requires %d bits while %d", &needed, &available); err == nil {
		d.Cause = message.New("the tile needs %d bytes of a Unified Buffer that has %d", needed/8, available/8)
	}
}

func undefinedSymbol(d *outcome.Diagnosis, log transcript, at int) {
	library, rest, _ := strings.Cut(log.lines[at], "undefined symbol: ")
	symbol := demangle.Filter(strings.TrimRight(strings.Fields(rest)[0], ","), demangle.NoParams)
	mismatch := func(what message.Message) message.Message {
		return message.New("%s was built against another torch, torch_npu, CANN or C++ ABI: nothing defines %s", what, symbol)
	}
	switch {
	case strings.Contains(library, "/Ascend/") || strings.Contains(library, "-packages/"):
		d.Fault, d.Cause, d.Remedy = runner, mismatch(message.New("a library installed on the runner")), thenDoctor(message.New("install versions that belong together"))
	case slices.Contains([]string{"at", "c10", "torch", "at_npu", "c10_npu", "std"}, strings.Split(symbol, "::")[0]):
		d.Cause, d.Remedy = mismatch(message.New("the library")), message.New("build with the Python that runs it, take _GLIBCXX_USE_CXX11_ABI from its torch, and link torch_npu")
	default:
		d.Cause = message.New("the library uses %s, which nothing defines", symbol)
	}
}

// coreException reads the cause, which the runtime prints some lines after the error code.
func coreException(d *outcome.Diagnosis, log transcript, at int) {
	for _, line := range log.lines[at:min(len(log.lines), at+nearbyLines)] {
		_, detail, found := strings.Cut(line, "errorStr: ")
		detail, _, _ = strings.Cut(detail, " fixp_error")
		if found {
			d.Message = message.First(quoted(detail), d.Message)
		}
		switch {
		case strings.Contains(line, "ub address out of bounds"):
			d.Cause, d.Remedy = message.New("a tile or an offset exceeds its buffer in UB"), message.New("compare each count and offset with the size given to InitBuffer")
		case strings.Contains(line, "VEC instruction is not aligned"):
			d.Cause, d.Remedy = message.New("a vector operand does not start on a 32-byte boundary"), message.New("round the offset to a multiple of 32 bytes")
		case strings.Contains(line, "MTE instruction is out of range"):
			d.Cause, d.Remedy = message.New("a copy ran out of bounds"), message.New("check the offset and length of the tail block")
		case !found:
			continue
		}
		break
	}
	d.Remedy = message.New("%s; launches are asynchronous, so run with ASCEND_LAUNCH_BLOCKING=1 to see which call it was", d.Remedy)
}

// whoseMemory blames the runner when most of the device is held by other processes.
func whoseMemory(d *outcome.Diagnosis, log transcript, at int) {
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
		d.Fault, d.Cause, d.Remedy = runner, message.New("another process holds most of the device's memory"), message.New("end the process that `npu-smi info` shows on the device")
	default:
		d.Fault, d.Cause, d.Remedy = change, message.New("this process needs more memory than the device has"), message.New("use smaller shapes, or a smaller workspace")
	}
}

// cmakeMessage takes the text, which CMake prints under its heading.
func cmakeMessage(d *outcome.Diagnosis, log transcript, at int) {
	if at+1 < len(log.lines) && strings.HasSuffix(strings.TrimSpace(log.lines[at]), ":") {
		d.Message = quoted(log.lines[at+1])
	}
}

func linesBefore(d *outcome.Diagnosis, log transcript, at int) {
	d.Excerpt = excerpt(log.lines[max(0, at+1-excerptLines):])
}
