package reportfiles

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/ascend-opdev/opdev/internal/authoring"
	"github.com/ascend-opdev/opdev/internal/text/textfile"
)

const checksumKey = "checksum"

// mayWrite reports whether the file's place is free, or holds only what opdev wrote.
func mayWrite(dir string, file authoring.File) bool {
	existing, err := readText(filepath.Join(dir, file.Path))
	if err != nil {
		return errors.Is(err, fs.ErrNotExist)
	}
	return strings.TrimSpace(existing) == "" || file.Replaces != nil && file.Replaces(existing)
}

// readText follows no link: one at a report's place is a person's work too.
func readText(name string) (string, error) {
	info, err := os.Lstat(name)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		return "", fs.ErrInvalid
	}
	data, err := os.ReadFile(name)
	if err != nil {
		return "", err
	}
	// A report of many cases can be larger than what the hook reads, and is opdev's all the same.
	if len(data) > textfile.MaxSize {
		return string(data), nil
	}
	return textfile.Decode(data)
}

// sealedPage ends a Markdown report with a checksum. beside is the JSON report that is now next to it, if any.
func sealedPage(name, text, beside string) authoring.File {
	file := authoring.Stamped(name, text)
	isSealed := file.Replaces
	file.Replaces = func(existing string) bool { return isSealed(existing) || isUnsealedPage(existing, beside) }
	return file
}

func sealedJSON(name string, data precisionData) (authoring.File, error) {
	plain, err := json.Marshal(data)
	if err != nil {
		return authoring.File{}, err
	}
	data.Checksum, _ = checksums(string(plain))
	text, err := json.MarshalIndent(data, "", "  ")
	return authoring.File{Path: name, Text: string(text) + "\n", Replaces: isOwnJSON}, err
}

func isOwnJSON(text string) bool {
	if actual, stated := checksums(text); stated != "" {
		return actual == stated
	}
	_, ok := unsealedData(text)
	return ok
}

// checksums returns that of a JSON object's other keys, and the one that it states. Spacing and order do not count.
func checksums(text string) (actual, stated string) {
	var object map[string]any
	if json.Unmarshal([]byte(text), &object) != nil {
		return "", ""
	}
	stated, _ = object[checksumKey].(string)
	delete(object, checksumKey)
	sorted, _ := json.Marshal(object) // what was decoded can be encoded
	return fmt.Sprintf("%.4x", sha256.Sum256(sorted)), stated
}
