package ascendc

import (
	"strings"

	"github.com/ascend-opdev/opdev/internal/project"
	"github.com/ascend-opdev/opdev/internal/syntax"
)

// Launches returns the name before each <<<...>>> of a file.
func Launches(p *project.Project, name string) []syntax.Token {
	text, _ := p.Text(name)
	if !strings.Contains(text, "<<<") {
		return nil
	}
	var launches []syntax.Token
	var last syntax.Token
	for token := range Tokens(text) {
		if strings.HasPrefix(text[token.Start:], "<<<") {
			launches = append(launches, last)
		}
		last = token
	}
	return launches
}
