// Package goapi compares a module's Go API with the description of a released one.
//
// It compares what a program that imports the module can see. So a type may move to another package, under another
// name, if its released name stays as an alias.
package goapi

import (
	"bytes"
	"encoding/json"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
)

// API is the packages of one module that other modules can import.
type API struct {
	module   string
	packages []*types.Package
}

// Load compiles the module in dir and reads its API. The go command gets env as well as this process's environment.
func Load(dir, module string, env ...string) (*API, error) {
	list := exec.Command("go", "list", "-json=ImportPath,Name,Dir", "./...")
	all, err := listPackages(list, dir, env)
	if err != nil {
		return nil, err
	}
	compile := exec.Command("go", "list", "-export", "-json=ImportPath,Dir,Export")
	for _, pkg := range all {
		if pkg.Name != "main" && !isInternal(pkg.ImportPath) {
			compile.Args = append(compile.Args, pkg.ImportPath)
		}
	}
	public, err := listPackages(compile, dir, env)
	if err != nil {
		return nil, err
	}

	exportFiles := map[string]string{}
	reader := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		return os.Open(exportFiles[path])
	})
	api := &API{module: module}
	for _, listed := range public {
		exportFiles[listed.ImportPath] = listed.Export
		pkg, err := reader.Import(listed.ImportPath)
		if err != nil {
			return nil, fmt.Errorf("read the types of %s: %w", listed.ImportPath, err)
		}
		api.packages = append(api.packages, pkg)
	}
	return api, nil
}

type listedPackage struct {
	ImportPath string
	Name       string
	Dir        string
	Export     string
}

func listPackages(list *exec.Cmd, dir string, env []string) ([]listedPackage, error) {
	var stderr bytes.Buffer
	list.Dir = dir
	list.Env = append(list.Environ(), env...)
	list.Stderr = &stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list in %s: %w\n%s", dir, err, &stderr)
	}
	var packages []listedPackage
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var pkg listedPackage
		if err := decoder.Decode(&pkg); err != nil {
			return nil, fmt.Errorf("read the output of go list: %w", err)
		}
		// go test reuses a result until a file that the test itself opened changes. It does not see what go list opens.
		if _, err := os.ReadDir(pkg.Dir); err != nil {
			return nil, err
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}

func isInternal(path string) bool {
	return slices.Contains(strings.Split(path, "/"), "internal")
}

// owns reports whether the module declares the object.
func (a *API) owns(object types.Object) bool {
	return object.Pkg() != nil && strings.HasPrefix(object.Pkg().Path()+"/", a.module+"/")
}

// nameOf is an object's name after its package's path in the module, such as "gitboard/store.Open".
func (a *API) nameOf(object types.Object) string {
	return strings.TrimPrefix(object.Pkg().Path(), a.module+"/") + "." + object.Name()
}
