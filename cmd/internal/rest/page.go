package rest

import (
	"cmp"
	"reflect"
)

const (
	defaultPage = 50
	largestPage = 200
)

type pageSize int

// paging is the arguments of a list.
type paging struct {
	Limit  pageSize `json:"limit,omitempty" jsonschema:"50 by default."`
	Offset int      `json:"offset,omitempty"`
}

func (p paging) limit() int { return int(cmp.Or(p.Limit, defaultPage)) }

// page is a part of a list.
type page[T any] struct {
	Items  []T `json:"items"`
	Total  int `json:"total"`
	Limit  int `json:"limit"`
	Offset int `json:"offset"`
}

func (page[T]) itemType() reflect.Type { return reflect.TypeFor[T]() }

func pageOf[T any](all []T, asked paging) page[T] {
	rest := all[min(asked.Offset, len(all)):]
	return page[T]{
		Items:  append([]T{}, rest[:min(asked.limit(), len(rest))]...),
		Total:  len(all),
		Limit:  asked.limit(),
		Offset: asked.Offset,
	}
}
