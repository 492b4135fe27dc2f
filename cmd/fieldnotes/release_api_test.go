package main

import (
	"cmp"
	"fmt"
	"go/importer"
	"go/token"
	"go/types"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestReleasedGoAPIIsKept(t *testing.T) {
	eachRelease(t, "api.txt", func(u *user, path string, declarations []string) {
		now := u.exportedIn(cmp.Or(*released, "../.."))
		if *released != "" {
			u.must(os.WriteFile(path, []byte(strings.Join(now, "\n")+"\n"), 0o644))
			return
		}
		for _, declaration := range declarations {
			if !slices.Contains(now, declaration) {
				u.Errorf("%s has %q, which is gone or has changed", path, declaration)
			}
		}
	})
}

// exportedIn returns what the public packages of the module in dir export, as the compiler sees it.
func (u *user) exportedIn(dir string) (declarations []string) {
	compiled := importer.ForCompiler(token.NewFileSet(), "gc", func(path string) (io.ReadCloser, error) {
		list := exec.Command("go", "list", "-trimpath", "-export", "-f", "{{.Export}}", path)
		list.Dir, list.Stderr = dir, u.Output()
		file, err := list.Output()
		u.must(err)
		return os.Open(strings.TrimSpace(string(file)))
	})
	for _, name := range []string{"db", "exporter", "importer", "migrations", "search"} {
		pkg, err := compiled.Import("fieldnotes/" + name)
		u.must(err)
		for _, name := range pkg.Scope().Names() {
			if object := pkg.Scope().Lookup(name); object.Exported() {
				declarations = append(declarations, declared(object)...)
			}
		}
	}
	return declarations
}

// declared has a line for the object, or for a struct one for each field and method, so that more may be added.
func declared(object types.Object) (lines []string) {
	// A caller does not depend on the names of parameters.
	parameterName := regexp.MustCompile(`(\(|, )\w+ `)
	spell := func(t types.Type) string {
		return parameterName.ReplaceAllString(types.TypeString(t, (*types.Package).Name), "$1")
	}
	name := object.Pkg().Name() + "." + object.Name()
	fields, isStruct := object.Type().Underlying().(*types.Struct)
	if _, isType := object.(*types.TypeName); !isType || !isStruct {
		return []string{name + " " + spell(object.Type())}
	}
	lines = []string{name + " struct"}
	for i := range fields.NumFields() {
		if field := fields.Field(i); field.Exported() {
			line := fmt.Sprintf("%s.%s %s %s", name, field.Name(), spell(field.Type()), fields.Tag(i))
			lines = append(lines, strings.TrimSpace(line))
		}
	}
	for method := range types.NewMethodSet(types.NewPointer(object.Type())).Methods() {
		if method.Obj().Exported() {
			lines = append(lines, name+"."+method.Obj().Name()+" "+spell(method.Type()))
		}
	}
	return lines
}
