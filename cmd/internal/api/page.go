package api

import (
	"cmp"
	"reflect"
)

// Limit is the most items that a page may have. Zero stands for the default.
type Limit int

// The limits of a list that names none of its own.
const (
	DefaultLimit Limit = 50
	MaxLimit     Limit = 200
)

// Paging is the arguments of a list. The servers' schemas refuse negative values.
type Paging struct {
	Limit  Limit `json:"limit,omitempty"`
	Offset int   `json:"offset,omitempty"`
}

// Within returns the paging with its limit set: to usual if none was given, and to no more than largest.
func (p Paging) Within(usual, largest Limit) Paging {
	p.Limit = min(cmp.Or(p.Limit, usual), largest)
	return p
}

// Page is a part of a list. Total counts the whole list.
type Page[T any] struct {
	Items  []T `json:"items"`
	Total  int `json:"total"`
	Limit  int `json:"limit"`
	Offset int `json:"offset"`
}

// ItemType lets a schema name a page after its items.
func (Page[T]) ItemType() reflect.Type { return reflect.TypeFor[T]() }

// PageOf returns the part of a list that was asked for.
func PageOf[T any](all []T, asked Paging) Page[T] {
	asked = asked.Within(DefaultLimit, MaxLimit)
	rest := all[min(asked.Offset, len(all)):]
	items := rest[:min(int(asked.Limit), len(rest))]
	return newPage(items, len(all), asked)
}

func newPage[T any](items []T, total int, asked Paging) Page[T] {
	if items == nil {
		items = []T{} // so that JSON has a list, and not null
	}
	return Page[T]{Items: items, Total: total, Limit: int(asked.Limit), Offset: asked.Offset}
}

// MapPage converts the items of a page.
func MapPage[From, To any](page Page[From], convert func(From) To) Page[To] {
	return Page[To]{Items: Map(page.Items, convert), Total: page.Total, Limit: page.Limit, Offset: page.Offset}
}

// Map converts each item of a list. It never returns nil.
func Map[From, To any](list []From, convert func(From) To) []To {
	converted := make([]To, len(list))
	for i, item := range list {
		converted[i] = convert(item)
	}
	return converted
}
