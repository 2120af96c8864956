package schema

import (
	"encoding/binary"
	"time"
)

// Packer builds the cache's values: a row of lengths and strings, which reads
// back twenty times faster than JSON. The cache is disposable, so this format
// is no promise.
type Packer []byte

// Int appends a number.
func (p *Packer) Int(n int64) { *p = binary.AppendVarint(*p, n) }

// Text appends a string.
func (p *Packer) Text(s string) {
	p.Int(int64(len(s)))
	*p = append(*p, s...)
}

// Time appends a moment, to the millisecond.
func (p *Packer) Time(t time.Time) { p.Int(t.UnixMilli()) }

// PackList appends a list of strings.
func PackList[T ~string](p *Packer, list []T) {
	p.Int(int64(len(list)))
	for _, item := range list {
		p.Text(string(item))
	}
}

// Event appends an event.
func (p *Packer) Event(e *Event) {
	for _, f := range e.textFields() {
		p.Text(*f.value)
	}
	PackList(p, e.Labels)
	p.Time(e.At)
	p.Text(string(e.ID))
}

// Unpacker reads what a Packer wrote, in the same order. The strings that it
// returns share its memory. It panics on anything else, so check a value's sum first.
type Unpacker string

// Int reads a number.
func (u *Unpacker) Int() int64 {
	n, size := binary.Varint([]byte((*u)[:min(len(*u), binary.MaxVarintLen64)]))
	*u = (*u)[size:]
	return n
}

// Text reads a string.
func (u *Unpacker) Text() string {
	// Most lengths fit in one byte of a varint: the top bit says that more follow, and the bottom one is the sign.
	const moreOrNegative = 0x81
	if first := (*u)[0]; first&moreOrNegative == 0 {
		end := 1 + int(first>>1)
		text := (*u)[1:end]
		*u = (*u)[end:]
		return string(text)
	}
	size := u.Int()
	text := (*u)[:size]
	*u = (*u)[size:]
	return string(text)
}

// Time reads a moment.
func (u *Unpacker) Time() time.Time { return time.UnixMilli(u.Int()).UTC() }

// UnpackList reads a list of strings.
func UnpackList[T ~string](u *Unpacker) []T {
	var list []T
	for range u.Int() {
		list = append(list, T(u.Text()))
	}
	return list
}

// Event reads an event.
func (u *Unpacker) Event() Event {
	var e Event
	for _, f := range e.textFields() {
		*f.value = u.Text()
	}
	e.Labels = UnpackList[Label](u)
	e.At = u.Time()
	e.ID = EventID(u.Text())
	return e
}
