package toolchain

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

const (
	// CacheLimit is the most bytes that builds take up. The least recently used go first.
	CacheLimit = 512 << 20
	// draftPrefix starts the name of a directory in which a build is under way.
	draftPrefix = "draft-"
	draftLife   = 24 * time.Hour
)

// digest names a build by all that goes into it.
func (m Module) digest(flags, env []string) string {
	sum := sha256.New()
	_, _ = fmt.Fprintf(sum, "%q %q %q %q\n", runtime.Version(), m.Main, flags, env)
	for _, path := range slices.Sorted(maps.Keys(m.Files)) {
		_, _ = fmt.Fprintf(sum, "%q %d\n%s", path, len(m.Files[path]), m.Files[path])
	}
	return hex.EncodeToString(sum.Sum(nil)[:16])
}

type cache struct {
	dir   string
	limit int64
}

func openCache() (cache, error) {
	base, err := os.UserCacheDir()
	if err == nil {
		base = filepath.Join(base, "bezout", "native")
		err = os.MkdirAll(base, 0o700)
	}
	if err != nil {
		return cache{}, Unavailable(fmt.Sprintf("there is no cache folder to build in: %v", err))
	}
	return cache{base, CacheLimit}, nil
}

func (c cache) find(name string) (path string, found bool) {
	path = filepath.Join(c.dir, name)
	if info, err := os.Stat(path); err != nil || info.Size() == 0 {
		return "", false
	}
	_ = os.Chtimes(path, time.Time{}, time.Now()) // at worst it is dropped sooner
	return path, true
}

// add moves a finished build into the cache, at once for any other process.
func (c cache) add(built string) (string, error) {
	name := filepath.Base(built)
	if err := os.Rename(built, filepath.Join(c.dir, name)); err != nil {
		if _, found := c.find(name); !found { // Windows will not replace one that is running
			return "", err
		}
	}
	c.trim(name)
	return filepath.Join(c.dir, name), nil
}

// trim does its best: what it cannot remove now, it tries again after the next build.
func (c cache) trim(keep string) {
	entries, _ := os.ReadDir(c.dir)
	var builds []fs.FileInfo
	for _, entry := range entries {
		switch info, err := entry.Info(); {
		case err != nil:
		case !strings.HasPrefix(entry.Name(), draftPrefix):
			builds = append(builds, info)
		case time.Since(info.ModTime()) > draftLife:
			_ = os.RemoveAll(filepath.Join(c.dir, entry.Name()))
		}
	}
	slices.SortFunc(builds, func(a, b fs.FileInfo) int { return b.ModTime().Compare(a.ModTime()) })
	var total int64
	for _, build := range builds {
		if total += build.Size(); total > c.limit && build.Name() != keep {
			_ = os.Remove(filepath.Join(c.dir, build.Name()))
		}
	}
}

// Forget removes a build that turned out to be damaged.
func Forget(path string) { _ = os.Remove(path) }
