package store

import (
	"bytes"
	"sort"

	"github.com/dgraph-io/badger/v4/y"
)

// tableIterator goes through the versions of a table's keys, which sort from the latest down.
type tableIterator struct {
	file       *tableFile
	step       int // 1 or -1
	block      tableBlock
	n, i       int // the block, and the entry in it
	key, value []byte
	room       [64]byte
	ended      bool
	err        error
}

// Key has its version at its end, and is valid until the next move.
func (it *tableIterator) Key() []byte { return it.key }

// move ends the iterator with an error if step meets damage.
func (it *tableIterator) move(step func()) {
	defer func() {
		if recover() != nil {
			it.ended, it.err = true, it.file.badBlock()
		}
	}()
	step()
}

func (it *tableIterator) find(from []byte) {
	b, backward := &it.file.blocks, it.step < 0
	n := b.count
	if len(from) > 0 || !backward {
		n = b.before(from, backward)
	}
	if backward && n < b.count {
		b.bytes(n) // forward, it is checked if it is reached
	}
	if n == 0 && backward {
		it.ended = true
		return
	} else if n == 0 || !backward && n < b.count && it.begins(n, from) {
		it.enter(n)
		return
	}
	it.n, it.block = n-1, b.read(n-1)
	it.i = sort.Search(it.block.len(), func(i int) bool {
		it.key, _ = it.block.entry(i, it.key)
		return len(from) > 0 && beyond(it.key, from, backward)
	})
	if !backward {
		it.i--
	}
	it.advance()
}

// begins reports whether a key's first version starts a block. A large value
// does, and the block before it may be as large, and need not be summed.
func (it *tableIterator) begins(n int, key []byte) bool {
	if at := it.file.blocks.place(n); !bytes.Equal(y.ParseKey(at.KeyBytes()), key) {
		return false
	} else if it.file.blocks.isSingle(n - 1) {
		return true
	}
	before, _, _ := it.file.blocks.peek(n - 1)
	it.key, _ = before.entry(before.len()-1, it.key)
	return !beyond(it.key, key, false)
}

func (it *tableIterator) enter(n int) {
	if it.ended = n < 0 || n == it.file.blocks.count; it.ended {
		return
	}
	if it.n, it.i, it.block = n, 0, it.file.blocks.read(n); it.step < 0 {
		it.i = it.block.len() - 1
	}
	it.key, it.value = it.block.entry(it.i, it.key)
}

func (it *tableIterator) advance() {
	if it.i += it.step; it.i < 0 || it.i >= it.block.len() {
		it.enter(it.n + it.step)
	} else {
		it.key, it.value = it.block.entry(it.i, it.key)
	}
}

func (it *tableIterator) next() { it.move(it.advance) }
