package store

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"sync"
)

// bbolt answers a damaged file with a panic or a memory fault, and gitboard.Index has no way to return an error.
// So damage travels as a panic, up to withCache. To tell it from any other panic, each method that calls bbolt or
// decodes a value starts with `defer c.guard()`. Such a method must call no callback, and must not yield.

// damageError says that a cache must be rebuilt.
type damageError struct {
	// cache tells the damage of one store from that of another, which a callback may be using.
	cache *cache
	cause error
}

func (e *damageError) Error() string { return "the board's cache is unusable: " + e.cause.Error() }
func (e *damageError) Unwrap() error { return e.cause }

func (c *cache) damaged(cause error) error { return &damageError{cache: c, cause: cause} }

func (c *cache) isOwnDamage(err error) bool {
	damage, ok := errors.AsType[*damageError](err)
	return ok && damage.cache == c
}

// guard, when deferred, marks a panic as damage.
func (c *cache) guard() {
	cause := recover()
	if cause == nil {
		return
	}
	if _, marked := cause.(*damageError); marked {
		panic(cause)
	}
	panic(c.damaged(fmt.Errorf("%v", cause)))
}

// damageBehind returns the damage that caused a panic, or nil if the cause is something else.
func (c *cache) damageBehind(cause any) error {
	switch cause := cause.(type) {
	case *damageError:
		if cause.cache == c {
			return cause
		}
	case memoryFault: // scan's results are read outside any guard, and the file may be cut short meanwhile
		if c.mapStart <= cause.Addr() && cause.Addr() < c.mapEnd {
			return c.damaged(cause)
		}
	}
	return nil
}

// memoryFault is the panic that debug.SetPanicOnFault makes of a fault.
type memoryFault interface {
	error
	Addr() uintptr
}

// sumSize is the length of the checksum with which every stored value starts.
const sumSize = 4

// castagnoli is the polynomial that processors compute in hardware, even for a short key.
var castagnoli = sync.OnceValue(func() *crc32.Table { return crc32.MakeTable(crc32.Castagnoli) })

func checksum(key, value []byte) uint32 {
	table := castagnoli()
	sum := crc32.Checksum(key, table)
	if len(value) == 0 {
		return sum
	}
	return crc32.Update(sum, table, value)
}

// verified returns a stored value without its checksum. It panics if they disagree, so call it under a guard.
func verified(key, stored []byte) []byte {
	value := stored[sumSize:]
	if binary.LittleEndian.Uint32(stored) != checksum(key, value) {
		panic("a value fails its checksum")
	}
	return value
}
