package syntax

import "strings"

// Text returns the node's source.
func (n *Node) Text() string {
	if n == nil {
		return ""
	}
	return n.file.Text[n.Start:n.End]
}

// Code returns the node's source on one line, without its comments.
func (n *Node) Code() string { return n.code(len(n.Text())) }

// Excerpt is Code, shortened for a message.
func (n *Node) Excerpt() string {
	const longest, mostRead = 70, 2000
	letters := []rune(n.code(min(len(n.Text()), mostRead)))
	if len(letters) > longest {
		return string(letters[:longest-3]) + "..."
	}
	return string(letters)
}

// code is Code for the node's first bytes.
func (n *Node) code(length int) string {
	if n == nil {
		return ""
	}
	var words []string
	from, end := n.Start, n.Start+length
	n.Walk(func(part *Node) bool {
		if part.isLayout() && part.Start < end {
			words = append(words, strings.Fields(n.file.Text[from:part.Start])...)
			from = min(part.End, end)
		}
		return part.Start < end
	})
	line := strings.Join(append(words, strings.Fields(n.file.Text[from:end])...), " ")
	return strings.ReplaceAll(strings.ReplaceAll(line, "( ", "("), " )", ")")
}

// Spelling returns the node's tokens, for comparing code. A formatter does not change it: it has
// no layout, no comments, no trailing commas and no quotes of Python's.
func (n *Node) Spelling() string {
	var tokens []string
	n.Walk(func(part *Node) bool {
		switch last := len(tokens) - 1; {
		case part.isLayout():
		case part.Is("string_start", "string_end"):
			tokens = append(tokens, `"`)
		case part.Is(")", "]", "}") && last >= 0 && tokens[last] == ",":
			tokens[last] = part.Kind
		case len(part.Children) == 0 || part.Is("string_content"):
			tokens = append(tokens, strings.TrimSpace(part.Text()))
		default:
			return true
		}
		return false
	})
	return strings.Join(tokens, " ")
}
