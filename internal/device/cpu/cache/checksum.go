package cache

import (
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// checksumFile lists what an entry held when it was filled.
const checksumFile = ".checksums"

// Intact reports whether an entry is there, with every file as it was written and no other.
func Intact(entry string) bool {
	recorded, err := os.ReadFile(filepath.Join(entry, checksumFile))
	if err != nil {
		return false
	}
	found, err := checksums(entry, filepath.Base(entry))
	return err == nil && found == string(recorded)
}

// seal records the contents of the draft of the named entry.
func seal(draft, name string) error {
	list, err := checksums(draft, name)
	if err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(draft, checksumFile), []byte(list), 0o644)
}

// checksums lists an entry's name, then the size and CRC of each file in a folder. A CRC finds accidents,
// and is quick enough for a precompiled header of hundreds of megabytes.
func checksums(dir, name string) (string, error) {
	var list strings.Builder
	fmt.Fprintln(&list, name)
	files := os.DirFS(dir)
	err := fs.WalkDir(files, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() || path == checksumFile {
			return err
		}
		file, err := files.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		sum := crc32.New(crc32.MakeTable(crc32.Castagnoli))
		size, err := io.Copy(sum, file)
		fmt.Fprintf(&list, "%08x %d %q\n", sum.Sum32(), size, path)
		return err
	})
	return list.String(), err
}
