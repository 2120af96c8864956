package goapi

import (
	"fmt"
	"go/types"
	"strings"
)

// hole stands for one of the module's types in the text of a promise. No quoted constant or tag can hold it.
const hole = "\x00"

// printer writes types without what a caller cannot depend on: aliases, the names of parameters, and where the
// module declares a type. Its methods must be called in the order in which their results stand in the text.
type printer struct {
	api   *API
	holes []*types.TypeName
}

func (a *API) newPrinter() *printer { return &printer{api: a} }

func (p *printer) promise(key, text string) promise {
	return promise{key: key, text: text, types: p.holes}
}

func (p *printer) typ(t types.Type) string {
	switch t := types.Unalias(t).(type) {
	case *types.Basic:
		return types.Typ[t.Kind()].String() // byte is uint8
	case *types.Named:
		return p.named(t)
	case *types.TypeParam:
		return fmt.Sprint("T", t.Index())
	case *types.Pointer:
		return "*" + p.typ(t.Elem())
	case *types.Slice:
		return "[]" + p.typ(t.Elem())
	case *types.Array:
		return fmt.Sprintf("[%d]%s", t.Len(), p.typ(t.Elem()))
	case *types.Map:
		return fmt.Sprintf("map[%s]%s", p.typ(t.Key()), p.typ(t.Elem()))
	case *types.Chan:
		return fmt.Sprintf("%s(%s)", channelWords[t.Dir()], p.typ(t.Elem()))
	case *types.Signature:
		return "func" + p.typeParams(t.TypeParams()) + p.signature(t)
	case *types.Struct:
		return p.unnamedStruct(t)
	case *types.Interface:
		return p.unnamedInterface(t)
	case *types.Union:
		return p.union(t)
	default:
		return t.String()
	}
}

var channelWords = map[types.ChanDir]string{types.SendRecv: "chan", types.SendOnly: "chan<-", types.RecvOnly: "<-chan"}

func (p *printer) named(t *types.Named) string {
	object := t.Origin().Obj()
	name := object.Name()
	if p.api.owns(object) {
		name = hole
		p.holes = append(p.holes, object)
	} else if object.Pkg() != nil {
		name = object.Pkg().Path() + "." + name
	}
	var arguments []string
	for argument := range t.TypeArgs().Types() {
		arguments = append(arguments, p.typ(argument))
	}
	return name + inBrackets(arguments)
}

func (p *printer) typeParams(list *types.TypeParamList) string {
	var params []string
	for param := range list.TypeParams() {
		params = append(params, p.typ(param)+" "+p.typ(param.Constraint()))
	}
	return inBrackets(params)
}

func (p *printer) signature(s *types.Signature) string {
	params := p.tuple(s.Params())
	if s.Variadic() {
		last := len(params) - 1
		params[last] = "..." + strings.TrimPrefix(params[last], "[]")
	}
	text := "(" + strings.Join(params, ", ") + ")"
	switch results := p.tuple(s.Results()); len(results) {
	case 0:
		return text
	case 1:
		return text + " " + results[0]
	default:
		return text + " (" + strings.Join(results, ", ") + ")"
	}
}

func (p *printer) tuple(variables *types.Tuple) []string {
	var list []string
	for variable := range variables.Variables() {
		list = append(list, p.typ(variable.Type()))
	}
	return list
}

func (p *printer) unnamedStruct(t *types.Struct) string {
	var fields []string
	for i := range t.NumFields() {
		field := t.Field(i)
		text := field.Name() + " " + p.typ(field.Type()) + quoteTag(t.Tag(i))
		if field.Embedded() {
			text = "embedded " + text
		}
		fields = append(fields, text)
	}
	return "struct{" + strings.Join(fields, "; ") + "}"
}

func (p *printer) unnamedInterface(t *types.Interface) string {
	if t.Empty() {
		return "any"
	}
	var parts []string
	for method := range t.Methods() {
		parts = append(parts, method.Name()+p.signature(method.Signature()))
	}
	parts = append(parts, p.typeTerms(t)...)
	return "interface{" + strings.Join(parts, "; ") + "}"
}

// typeTerms returns what a constraint asks of a type besides methods.
func (p *printer) typeTerms(t *types.Interface) []string {
	var terms []string
	for embedded := range t.EmbeddedTypes() {
		inner, isInterface := embedded.Underlying().(*types.Interface)
		if !isInterface || !inner.IsMethodSet() {
			terms = append(terms, p.typ(embedded))
		}
	}
	return terms
}

func (p *printer) union(t *types.Union) string {
	var terms []string
	for term := range t.Terms() {
		text := p.typ(term.Type())
		if term.Tilde() {
			text = "~" + text
		}
		terms = append(terms, text)
	}
	return strings.Join(terms, " | ")
}

func inBrackets(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return "[" + strings.Join(list, ", ") + "]"
}

func quoteTag(tag string) string {
	if tag == "" {
		return ""
	}
	return fmt.Sprintf(" %#q", tag)
}
