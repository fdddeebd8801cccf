// Package load finds a program's files on disk: the packages that it imports, as
// the go command would, and the files that it embeds. It never uses the network.
package load

import (
	"cmp"
	"errors"
	"fmt"
	"go/build"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"golang.org/x/mod/modfile"
	"golang.org/x/mod/module"
	"golang.org/x/mod/semver"
)

// A Workspace is the modules that code in some folder can import from.
type Workspace struct {
	// own has the folder of each module that the user works on, by path.
	own map[string]string
	// required has the version of each other module.
	required map[string]string
	// replaced gives a folder as an absolute Path with no Version.
	replaced map[module.Version]module.Version
	vendor   string
	goMod    string // the nearest, or ""
}

// Open reads the go.mod and the go.work that govern dir. What the go.mod in the
// folder shared requires, if there is one, can be imported too.
func Open(dir, shared string) (*Workspace, error) {
	w := &Workspace{own: map[string]string{}, required: map[string]string{}, replaced: map[module.Version]module.Version{}}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	if w.goMod = nearest(dir, "go.mod"); w.goMod != "" {
		if err := w.addOwn(filepath.Dir(w.goMod)); err != nil {
			return nil, err
		}
	}
	root := w.goMod
	if goWork := cmp.Or(os.Getenv("GOWORK"), nearest(dir, "go.work")); goWork != "" && goWork != "off" {
		if root, err = goWork, w.addWork(goWork); err != nil {
			return nil, err
		}
	}
	if vendor := filepath.Join(filepath.Dir(root), "vendor"); root != "" && exists(filepath.Join(vendor, "modules.txt")) {
		w.vendor = vendor
	}
	if file, err := readModFile(filepath.Join(shared, "go.mod"), modfile.Parse); shared != "" && err == nil {
		for _, r := range file.Require {
			w.required[r.Mod.Path] = cmp.Or(w.required[r.Mod.Path], r.Mod.Version)
		}
	}
	return w, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

// nearest returns the path of a file in dir or above it, or "".
func nearest(dir, name string) string {
	for ; ; dir = filepath.Dir(dir) {
		if path := filepath.Join(dir, name); exists(path) {
			return path
		} else if dir == filepath.Dir(dir) {
			return ""
		}
	}
}

func readModFile[F any](path string, parse func(string, []byte, modfile.VersionFixer) (*F, error)) (*F, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return parse(path, text, nil)
}

func (w *Workspace) addWork(path string) error {
	file, err := readModFile(path, modfile.ParseWork)
	if err != nil {
		return err
	}
	for _, use := range file.Use {
		if err := w.addOwn(from(filepath.Dir(path), use.Path)); err != nil {
			return err
		}
	}
	w.replace(filepath.Dir(path), file.Replace)
	return nil
}

// from returns a path that is written in a file of dir.
func from(dir, path string) string {
	if filepath.IsAbs(path) {
		return path
	}
	return filepath.Join(dir, path)
}

func (w *Workspace) addOwn(dir string) error {
	file, err := readModFile(filepath.Join(dir, "go.mod"), modfile.Parse)
	if err != nil {
		return err
	} else if file.Module == nil {
		return fmt.Errorf("%s has no module line", file.Syntax.Name)
	}
	w.own[file.Module.Mod.Path] = dir
	w.replace(dir, file.Replace)
	// Since Go 1.17 a go.mod lists all that its packages need; before, only the direct part.
	w.require(file, file.Go == nil || version.Compare("go"+file.Go.Version, "go1.17") < 0, map[module.Version]bool{})
	return nil
}

func (w *Workspace) replace(dir string, list []*modfile.Replace) {
	for _, r := range list {
		if w.replaced[r.Old] = r.New; r.New.Version == "" {
			w.replaced[r.Old] = module.Version{Path: from(dir, r.New.Path)}
		}
	}
}

// require is minimal version selection: each module gets the highest version that is asked for.
func (w *Workspace) require(file *modfile.File, deep bool, seen map[module.Version]bool) {
	for _, r := range file.Require {
		if semver.Compare(r.Mod.Version, w.required[r.Mod.Path]) > 0 {
			w.required[r.Mod.Path] = r.Mod.Version
		}
		if deep && !seen[r.Mod] {
			seen[r.Mod] = true
			_, goMod := w.place(r.Mod)
			if next, err := readModFile(goMod, modfile.ParseLax); err == nil { // an import that needs it will say what is missing
				w.require(next, deep, seen)
			}
		}
	}
}

// place returns where the files of a module and its go.mod are, if they have been downloaded.
func (w *Workspace) place(m module.Version) (dir, goMod string) {
	m = cmp.Or(w.replaced[m], w.replaced[module.Version{Path: m.Path}], m)
	if m.Version == "" {
		return m.Path, filepath.Join(m.Path, "go.mod")
	}
	path, _ := module.EscapePath(m.Path) // no folder has a malformed name
	release, _ := module.EscapeVersion(m.Version)
	return filepath.Join(moduleCache(), path+"@"+release), filepath.Join(moduleCache(), "cache", "download", path, "@v", release+".mod")
}

func moduleCache() string {
	if dir := os.Getenv("GOMODCACHE"); dir != "" {
		return dir
	}
	return defaultModuleCache()
}

// defaultModuleCache asks the go command if there is one, since go env -w may have moved the cache.
var defaultModuleCache = sync.OnceValue(func() string {
	command := exec.Command("go", "env", "GOMODCACHE")
	command.Env = append(os.Environ(), "GOTOOLCHAIN=local")
	if dir, err := command.Output(); err == nil {
		return strings.TrimSpace(string(dir))
	}
	first, _, _ := strings.Cut(build.Default.GOPATH, string(filepath.ListSeparator))
	return filepath.Join(first, "pkg", "mod")
})

// ErrNoModule is the error for an import path that belongs to none of a Workspace's modules.
var ErrNoModule = errors.New("no module has it")

// A Place is where a package is.
type Place struct {
	Path, Dir string
	// Own is set for a package of the user's, and not of a module that they require.
	Own bool
}

// Find returns the place of the package that a file in the absolute folder importer means by path.
func (w *Workspace) Find(path, importer string) (Place, error) {
	if build.IsLocalImport(path) {
		dir := filepath.Join(importer, path)
		for prefix, root := range w.own { // one package must not have two names
			if rest, err := filepath.Rel(root, dir); err == nil && filepath.IsLocal(rest) && nearest(dir, "go.mod") == filepath.Join(root, "go.mod") {
				return Place{strings.TrimSuffix(prefix+"/"+filepath.ToSlash(rest), "/."), dir, true}, nil
			}
		}
		return Place{"_" + filepath.ToSlash(dir), dir, true}, nil
	}
	if err := module.CheckImportPath(path); err != nil {
		return Place{}, err
	}
	missing := ErrNoModule
	for prefix := path; prefix != ""; prefix = prefix[:max(0, strings.LastIndexByte(prefix, '/'))] {
		root, own := w.own[prefix]
		release, required := w.required[prefix]
		switch {
		case own:
		case !required:
			continue
		case w.vendor != "" && exists(filepath.Join(w.vendor, prefix)):
			root = filepath.Join(w.vendor, prefix)
		default:
			root, _ = w.place(module.Version{Path: prefix, Version: release})
		}
		switch dir := filepath.Join(root, path[len(prefix):]); {
		case exists(dir):
			return Place{path, dir, own}, nil
		case missing != ErrNoModule:
		case !own && !exists(root):
			missing = fmt.Errorf("module %s@%s is not in %s; go mod download %[1]s@%[2]s fetches it", prefix, release, root)
		default:
			missing = fmt.Errorf("there is no folder %s", dir)
		}
	}
	return Place{}, missing
}

// PathOf returns the import path of a folder in one of the user's modules, or "".
func (w *Workspace) PathOf(dir string) string {
	place, _ := w.Find(".", dir)
	return place.Path
}

// Remedy says how to get a package that no module has.
func (w *Workspace) Remedy(path string) string {
	if w.goMod != "" {
		return fmt.Sprintf("go.mod requires no module that has it; go get %s adds one", path)
	}
	return fmt.Sprintf("there is no go.mod here; in a cell, %%get %s downloads it", path)
}

// MayImport applies the rule of internal packages to two import paths.
func MayImport(importer, path string) bool {
	i := strings.LastIndex(path+"/", "/internal/")
	return i < 0 || strings.HasPrefix(importer+"/", path[:i+1])
}
