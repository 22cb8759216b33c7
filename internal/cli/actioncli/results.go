package actioncli

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/ascend-opdev/opdev/internal/cli"
	"github.com/ascend-opdev/opdev/internal/text/message"
	"github.com/ascend-opdev/opdev/result"
)

// The limits on all the results of one gate. Both are well above what one pipeline makes.
const (
	maxResults     = 1024
	maxResultBytes = 256 << 20
)

// storedResult is a result.json that a job left.
type storedResult struct {
	// name is its path as the user would write it.
	name, path string
	info       fs.FileInfo
}

// findResults returns the results under the folders, at any depth. A file may be named in a folder's place.
func findResults(app *cli.App, dirs []string) ([]storedResult, error) {
	var found []storedResult
	var size int64
	for _, dir := range dirs {
		root, err := filepath.EvalSymlinks(app.Abs(dir))
		if errors.Is(err, fs.ErrNotExist) { // no job ran, and the gate knows whether one was owed
			app.Say("There are no results in %s, which does not exist.", quotedIfOdd(dir))
			continue
		}
		if err == nil {
			err = filepath.Walk(root, func(path string, info fs.FileInfo, err error) error {
				if err != nil || info.IsDir() || info.Name() != resultFile && path != root {
					return err
				}
				found = append(found, storedResult{filepath.Join(dir, path[len(root):]), path, info})
				if size += info.Size(); len(found) > maxResults || size > maxResultBytes {
					return message.Errorf("they pass the limit of %d results or %d MiB; give the gate only those of one pipeline", maxResults, maxResultBytes>>20)
				}
				return nil
			})
		}
		if err != nil {
			return nil, message.Errorf("cannot read the results in %s: %w", dir, err)
		}
	}
	return found, nil
}

func (s storedResult) read() (*result.Result, error) {
	if !s.info.Mode().IsRegular() {
		return nil, message.Errorf("%s: not a plain file; run its job again", s.name)
	}
	file, err := os.Open(s.path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	res, err := result.Read(file)
	if err != nil {
		return nil, message.Errorf("%s: %w", s.name, err)
	}
	return res, nil
}

// foundResults is what a gate was given.
type foundResults struct {
	files   []storedResult
	results []*result.Result
	// problems say what could not be read.
	problems []message.Message
}

func readResults(app *cli.App, dirs []string) (found foundResults) {
	var err error
	if found.files, err = findResults(app, dirs); err != nil {
		found.problems = append(found.problems, message.Of(err))
	}
	for _, file := range found.files {
		if res, err := file.read(); err != nil {
			found.problems = append(found.problems, message.Of(err))
		} else {
			found.results = append(found.results, res)
		}
	}
	return found
}

func (f foundResults) bases() (bases []string) {
	for _, res := range f.results {
		if !slices.Contains(bases, res.Base) {
			bases = append(bases, res.Base)
		}
	}
	return bases
}

// onlyResult reads the one result that the folders hold.
func onlyResult(app *cli.App, dirs []string) (*result.Result, error) {
	found, err := findResults(app, dirs)
	if err != nil {
		return nil, err
	}
	if len(found) != 1 {
		return nil, message.Errorf("found %d results; download only the artifact of the gate job", len(found))
	}
	return found[0].read()
}
