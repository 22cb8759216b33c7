package git

import (
	"bytes"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/ascend-opdev/opdev/internal/proc/parallel"
	"github.com/ascend-opdev/opdev/internal/repo/view"
)

// contents is what a path holds on disk. It is empty where there is no file.
type contents struct {
	// digest is the SHA-256 of the file, or of a link's target, with LF for CRLF.
	digest string
	// blobs are the IDs under which git could store it: as it is, with LF for CRLF, or as a Git LFS pointer.
	blobs []string
	plain bool
}

// onDisk reads a path. The length of storedID tells which hash this repository uses.
func (r *Repo) onDisk(name, storedID string) (contents, error) {
	file := filepath.Join(r.Dir, name)
	info, err := os.Lstat(file)
	switch {
	case errors.Is(err, fs.ErrNotExist), errors.Is(err, syscall.ENOTDIR):
		return contents{}, nil
	case err != nil:
		return contents{}, err
	case info.Mode()&fs.ModeSymlink != 0:
		target, err := os.Readlink(file)
		link, _ := hashed(strings.NewReader(target), int64(len(target)), storedID) // memory cannot fail to be read
		return link, err
	case !info.Mode().IsRegular():
		return contents{}, nil
	}
	source, err := os.Open(file)
	if err != nil {
		return contents{}, err
	}
	defer source.Close()
	var head bytes.Buffer
	raw, err := hashed(io.MultiReader(io.TeeReader(io.LimitReader(source, view.MaxFileSize), &head), source), info.Size(), storedID)
	raw.plain = true
	if err != nil || info.Size() > view.MaxFileSize || !bytes.Contains(head.Bytes(), []byte("\r\n")) {
		return raw, err
	}
	text := bytes.ReplaceAll(head.Bytes(), []byte("\r\n"), []byte("\n"))
	converted, err := hashed(bytes.NewReader(text), int64(len(text)), storedID)
	return contents{converted.digest, append(raw.blobs, converted.blobs...), true}, err
}

func hashed(source io.Reader, size int64, storedID string) (contents, error) {
	digest, blob := sha256.New(), sha1.New()
	if len(storedID) == hex.EncodedLen(sha256.Size) {
		blob = sha256.New()
	}
	fmt.Fprintf(blob, "blob %d\x00", size)
	_, err := io.Copy(io.MultiWriter(digest, blob), source)
	found := contents{digest: hex.EncodeToString(digest.Sum(nil)), blobs: []string{hex.EncodeToString(blob.Sum(nil))}}

	pointer := fmt.Sprintf("version https://git-lfs.github.com/spec/v1\noid sha256:%s\nsize %d\n", found.digest, size)
	blob.Reset()
	fmt.Fprintf(blob, "blob %d\x00%s", len(pointer), pointer)
	found.blobs = append(found.blobs, hex.EncodeToString(blob.Sum(nil)))
	return found, err
}

// unreadable is the digest of a file that cannot be read.
const unreadable = "unreadable"

// differing returns the digests of the entries whose contents on disk are not the stored ones. A missing file has an empty one.
func (r *Repo) differing(entries []entry) map[string]string {
	onDisk := parallel.Map(entries, func(e entry) contents {
		found, err := r.onDisk(e.path, e.id)
		if err != nil {
			return contents{digest: unreadable}
		}
		return found
	})
	digests := map[string]string{}
	var converted []entry
	for i, e := range entries {
		if slices.Contains(onDisk[i].blobs, e.id) || e.id == "" && onDisk[i].digest == "" {
			continue
		}
		digests[e.path] = onDisk[i].digest
		if onDisk[i].plain && e.id != "" && !strings.ContainsAny(e.path, "\"\r\n") {
			converted = append(converted, e)
		}
	}
	for i, id := range r.cleanedIDs(converted) {
		if id == converted[i].id {
			delete(digests, converted[i].path)
		}
	}
	return digests
}

// cleanedIDs returns the IDs that files get through the conversions of .gitattributes, such as working-tree-encoding.
// It returns none if one of those fails.
func (r *Repo) cleanedIDs(entries []entry) []string {
	if len(entries) == 0 {
		return nil
	}
	var paths strings.Builder
	for _, e := range entries {
		paths.WriteString(e.path + "\n")
	}
	// Git LFS would copy each file into its store.
	cmd := r.command("-c", "filter.lfs.clean=", "-c", "filter.lfs.process=", "-c", "filter.lfs.required=false", "hash-object", "--stdin-paths")
	cmd.Stdin = strings.NewReader(paths.String())
	out, _ := output(cmd)
	return strings.Fields(out)
}

// unwatched returns the paths that git has been told not to look at, with assume-unchanged or skip-worktree.
// Those that a sparse checkout leaves out are apart.
func (r *Repo) unwatched(index []taggedEntry) (present []string, sparse map[string]bool) {
	sparse = map[string]bool{}
	for _, e := range index {
		if e.isWatched() {
			continue
		}
		if _, missing := os.Lstat(filepath.Join(r.Dir, e.path)); missing != nil && e.mayBeSparse() {
			sparse[e.path] = true
		} else {
			present = append(present, e.path)
		}
	}
	return present, sparse
}
