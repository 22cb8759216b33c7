package ascendc

import (
	"slices"
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/source/cpp"
	"github.com/ascend-opdev/opdev/internal/text/naming"
)

// These words and headers tell AscendC and Catlass from other C++. CUDA has __global__ too, so that is not among them.
var (
	deviceWords   = []string{"__aicore__", "__gm__", "AscendC", "Catlass", "CATLASS_DEVICE", "ACT_DEVICE"}
	deviceHeaders = []string{"kernel_operator.h", "catlass/"}
)

// IsDeviceCode reports whether a C++ file holds code for the chip.
func IsDeviceCode(p *project.Project, name string) bool {
	if strings.Contains("/"+name, "/op_kernel/") {
		return true
	}
	text, _ := p.Text(name)
	if naming.Contains(text, deviceHeaders...) && IncludeLine(text, deviceHeaders...) > 0 {
		return true
	}
	if naming.Contains(text, deviceWords...) {
		for token := range cpp.Tokens(text) {
			if slices.Contains(deviceWords, token.Text) {
				return true
			}
		}
	}
	return false
}

// IncludeLine returns the line of the first #include whose path holds one of the parts, or 0.
func IncludeLine(text string, parts ...string) int {
	for _, include := range cpp.Includes(text) {
		if naming.Contains(include.Header, parts...) {
			return include.Line
		}
	}
	return 0
}

// deviceFiles returns the sources that hold device code, and the headers among the rest that those include.
func deviceFiles(p *project.Project, sources []string) []string {
	var files []string
	others := map[string]bool{}
	for _, name := range sources {
		switch {
		case !project.IsCpp(name):
		case IsDeviceCode(p, name):
			files = append(files, name)
		case project.IsHeader(name):
			others[name] = true
		}
	}
	for i := 0; i < len(files) && len(others) > 0; i++ {
		for _, header := range p.Uses(files[i]) {
			if others[header] {
				delete(others, header)
				files = append(files, header)
			}
		}
	}
	return files
}
