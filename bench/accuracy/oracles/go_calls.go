// Reads the output of `go list -json -deps -test`, checks the packages with go/types, and prints a
// line of JSON for each call in the main module. Conversions are not calls.
package main

import (
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"log"
	"os"
	"path/filepath"
)

type listedPackage struct {
	ImportPath string
	Dir        string
	GoFiles    []string
	ImportMap  map[string]string
	Module     *struct{ Main bool }
}

type call struct {
	Path, Name, TargetPath string
	Offset, Line           int
	TargetLine             int
	IsMethod, IsJudged     bool
}

// Packages are listed after those that they import.
type importer struct {
	checked map[string]*types.Package
	renamed map[string]string
}

func (i importer) Import(path string) (*types.Package, error) {
	if actual, ok := i.renamed[path]; ok {
		path = actual
	}
	if found, ok := i.checked[path]; ok {
		return found, nil
	}
	return nil, os.ErrNotExist
}

// calleeName is nil where what is called has no name, as in handlers[i]().
func calleeName(callee ast.Expr, info *types.Info) *ast.Ident {
	var generic ast.Expr
	switch callee := ast.Unparen(callee).(type) {
	case *ast.Ident:
		return callee
	case *ast.SelectorExpr:
		return callee.Sel
	case *ast.IndexExpr:
		generic = callee.X
	case *ast.IndexListExpr:
		generic = callee.X
	default:
		return nil
	}
	name := calleeName(generic, info)
	if _, isFunction := info.Uses[name].(*types.Func); !isFunction {
		return nil
	}
	return name
}

var functionScopes = map[*types.Scope]bool{}

// isLocal tells whether a variable or field is a parameter or is declared inside a function.
func isLocal(variable *types.Var) bool {
	if variable.IsField() {
		for scope := variable.Pkg().Scope().Innermost(variable.Pos()); scope != nil; scope = scope.Parent() {
			if functionScopes[scope] {
				return true
			}
		}
		return false
	}
	return variable.Parent() != variable.Pkg().Scope()
}

func describe(name *ast.Ident, info *types.Info, positions *token.FileSet) call {
	at := positions.PositionFor(name.Pos(), false)
	found := call{Path: at.Filename, Name: name.Name, Offset: at.Offset, Line: at.Line}
	object := info.Uses[name]
	switch object := object.(type) {
	case nil:
		return found
	case *types.Var:
		if isLocal(object) {
			return found
		}
		found.IsMethod = object.IsField()
	case *types.Func:
		found.IsMethod = object.Signature().Recv() != nil
	}
	target := positions.PositionFor(object.Pos(), false)
	found.TargetPath, found.TargetLine, found.IsJudged = target.Filename, target.Line, true
	return found
}

func printCalls(files []*ast.File, info *types.Info, positions *token.FileSet) {
	for node, scope := range info.Scopes {
		if _, isFunction := node.(*ast.FuncType); isFunction {
			functionScopes[scope] = true
		}
	}
	output := json.NewEncoder(os.Stdout)
	for _, file := range files {
		for node := range ast.Preorder(file) {
			site, isCall := node.(*ast.CallExpr)
			if !isCall || info.Types[site.Fun].IsType() {
				continue
			}
			if name := calleeName(site.Fun, info); name != nil {
				if err := output.Encode(describe(name, info, positions)); err != nil {
					log.Fatal(err)
				}
			}
		}
	}
}

func main() {
	positions := token.NewFileSet()
	checked := map[string]*types.Package{"unsafe": types.Unsafe}
	for input := json.NewDecoder(os.Stdin); input.More(); {
		var listed listedPackage
		if err := input.Decode(&listed); err != nil {
			log.Fatal(err)
		}
		if checked[listed.ImportPath] != nil {
			continue
		}
		var files []*ast.File
		for _, name := range listed.GoFiles {
			path := filepath.Join(listed.Dir, name)
			if file, _ := parser.ParseFile(positions, path, nil, parser.SkipObjectResolution); file != nil {
				files = append(files, file)
			}
		}
		isOwn := listed.Module != nil && listed.Module.Main
		info := &types.Info{
			Types:  map[ast.Expr]types.TypeAndValue{},
			Uses:   map[*ast.Ident]types.Object{},
			Scopes: map[ast.Node]*types.Scope{},
		}
		// A name that an error leaves without a meaning is printed as not judged.
		config := types.Config{
			Importer:         importer{checked, listed.ImportMap},
			IgnoreFuncBodies: !isOwn,
			Error:            func(error) {},
		}
		checked[listed.ImportPath], _ = config.Check(listed.ImportPath, positions, files, info)
		if isOwn {
			printCalls(files, info, positions)
		}
	}
}
