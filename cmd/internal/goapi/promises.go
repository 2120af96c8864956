package goapi

import (
	"fmt"
	"go/types"
	"strings"
)

// The text of a promise about a member starts with one of these.
const (
	directField   = "field "
	embeddedField = "embedded field "
	promotedField = "promoted field "
	valueMethod   = "method "
	pointerMethod = "pointer method "
)

// promise is one entry of a Description, before its types have labels.
type promise struct {
	key string
	// text has a hole in the place of each of the module's types, and types has what fills the holes.
	text  string
	types []*types.TypeName
}

// packagePromises describes the exported names. The types come first, so that a comparison has found each type by its
// name before it meets it in a signature.
func (a *API) packagePromises() []promise {
	var ofTypes, others []promise
	for _, pkg := range a.packages {
		for _, name := range pkg.Scope().Names() {
			object := pkg.Scope().Lookup(name)
			if !object.Exported() {
				continue
			}
			p := a.newPrinter()
			switch object := object.(type) {
			case *types.TypeName:
				ofTypes = append(ofTypes, p.promise(a.nameOf(object), "type "+p.typ(a.declaredType(object))))
			case *types.Const:
				text := fmt.Sprintf("const %s = %s", p.typ(object.Type()), object.Val().ExactString())
				others = append(others, p.promise(a.nameOf(object), text))
			case *types.Var:
				others = append(others, p.promise(a.nameOf(object), "var "+p.typ(object.Type())))
			case *types.Func:
				others = append(others, p.promise(a.nameOf(object), p.typ(object.Type())))
			}
		}
	}
	return append(ofTypes, others...)
}

// declaredType is the type that a name stands for. An alias such as `type A[T any] = B[T]`, which only passes its
// parameters on, stands for the generic type itself.
func (a *API) declaredType(name *types.TypeName) types.Type {
	alias, isAlias := name.Type().(*types.Alias)
	target, isNamed := types.Unalias(name.Type()).(*types.Named)
	if !isAlias || !isNamed {
		return name.Type()
	}
	if a.newPrinter().typeParams(alias.TypeParams()) != a.newPrinter().typeParams(target.TypeParams()) {
		return target
	}
	for i := range target.TypeArgs().Len() {
		if target.TypeArgs().At(i) != alias.TypeParams().At(i) {
			return target
		}
	}
	return target.Origin()
}

// typePromises describes one type. Each key is what follows the type's label.
func (a *API) typePromises(name *types.TypeName) []promise {
	named := name.Type().(*types.Named)
	promises := []promise{a.kindPromise(named)}
	if isComparable(named) {
		promises = append(promises, promise{key: " comparable", text: "yes"})
	}
	promises = append(promises, a.fieldPromises(named)...)
	return append(promises, a.methodPromises(named)...)
}

// kindPromise leaves out a struct's fields, since it may gain more. It names every method of an interface, since one
// more would break the types that implement it.
func (a *API) kindPromise(named *types.Named) promise {
	p := a.newPrinter()
	text := p.typeParams(named.TypeParams())
	switch underlying := named.Underlying().(type) {
	case *types.Struct:
		text += "struct"
	case *types.Interface:
		var parts []string
		for method := range underlying.Methods() {
			parts = append(parts, method.Name())
		}
		parts = append(parts, p.typeTerms(underlying)...)
		text += "interface{" + strings.Join(parts, "; ") + "}"
	default:
		text += p.typ(underlying)
	}
	return p.promise("", text)
}

// isComparable judges a generic type by an instance whose type arguments are comparable.
func isComparable(named *types.Named) bool {
	if named.TypeParams().Len() == 0 {
		return types.Comparable(named)
	}
	var arguments []types.Type
	for range named.TypeParams().Len() {
		arguments = append(arguments, types.Typ[types.String])
	}
	instance, err := types.Instantiate(nil, named, arguments, false)
	return err == nil && types.Comparable(instance)
}

func (a *API) fieldPromises(named *types.Named) []promise {
	tags := map[*types.Var]string{}
	var promises []promise
	for _, field := range collectFields(named, tags) {
		selected, path, _ := types.LookupFieldOrMethod(named, true, nil, field.Name())
		if !field.Exported() || selected != field {
			continue // private, or hidden by another member of that name
		}
		kind := directField
		if len(path) > 1 {
			kind = promotedField
		} else if field.Embedded() {
			kind = embeddedField
		}
		p := a.newPrinter()
		promises = append(promises, p.promise("."+field.Name(), kind+p.typ(field.Type())+quoteTag(tags[field])))
	}
	return promises
}

// collectFields returns the fields of a struct and of the structs that it embeds, and notes their tags.
func collectFields(t types.Type, tags map[*types.Var]string) []*types.Var {
	if pointer, ok := types.Unalias(t).(*types.Pointer); ok {
		t = pointer.Elem()
	}
	structure, ok := t.Underlying().(*types.Struct)
	if !ok {
		return nil
	}
	var fields []*types.Var
	for i := range structure.NumFields() {
		field := structure.Field(i)
		if _, seen := tags[field]; seen {
			continue // a struct can embed a pointer to itself
		}
		tags[field] = structure.Tag(i)
		fields = append(fields, field)
		if field.Embedded() {
			fields = append(fields, collectFields(field.Type(), tags)...)
		}
	}
	return fields
}

func (a *API) methodPromises(named *types.Named) []promise {
	ofValue := types.NewMethodSet(named)
	all := ofValue
	if !types.IsInterface(named) {
		all = types.NewMethodSet(types.NewPointer(named))
	}
	var promises []promise
	for method := range all.Methods() {
		if !method.Obj().Exported() {
			continue
		}
		name := method.Obj().Name()
		kind := pointerMethod
		if ofValue.Lookup(nil, name) != nil {
			kind = valueMethod
		}
		p := a.newPrinter()
		promises = append(promises, p.promise("."+name, kind+p.signature(method.Obj().Type().(*types.Signature))))
	}
	return promises
}
