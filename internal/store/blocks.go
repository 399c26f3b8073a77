package store

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"sort"
	"sync/atomic"

	"github.com/dgraph-io/badger/v4/fb"
	"github.com/dgraph-io/badger/v4/y"

	"shellmem/internal/digest"
)

// blocks is the bytes of a table: its blocks, their index, and the index's
// checksum. A search makes a thousand look-ups in thirty tables, where Badger's
// reader would sum each whole index first, and a block each time it is met.
//
// The methods panic on bytes that Badger did not write; see [tableIterator.move].
type blocks struct {
	data  digest.Mapping
	index *fb.TableIndex
	count int
	sound []atomic.Uint32 // a bit for each block, set once its checksum has been checked
}

const damage = "damaged table"

// cutCounted takes off the end of data a length and that many bytes before it.
func cutCounted(data []byte, width int) (rest, counted []byte) {
	end := len(data) - 4
	start := end - width*int(binary.BigEndian.Uint32(data[end:]))
	return data[:start], data[start:end]
}

func (b *blocks) readIndex() {
	rest, _ := cutCounted(b.data, 1)
	rest, index := cutCounted(rest, 1)
	b.index = fb.GetRootAsTableIndex(index, 0)
	b.count = b.index.OffsetsLength()
	if last := b.place(b.count - 1); int(last.Offset())+int(last.Len()) != len(rest) {
		panic(damage)
	}
	b.sound = make([]atomic.Uint32, b.count/32+1)
}

func (b *blocks) place(n int) (at fb.BlockOffset) {
	b.index.Offsets(&at, n)
	return at
}

// bytes returns a block. The index is not summed, so what it says is held against the blocks.
func (b *blocks) bytes(n int) []byte {
	at, start := b.place(n), uint32(0)
	if n > 0 {
		before := b.place(n - 1)
		start = before.Offset() + before.Len()
	}
	data := b.data[start:][:at.Len()]
	if at.Offset() != start || !bytes.Equal(at.KeyBytes(), data[entryHeader:][:binary.NativeEndian.Uint16(data[2:])]) {
		panic(damage)
	}
	return data
}

// before counts the blocks whose first key is before key, or with inclusive not
// after it. The answer is right if the blocks on both sides of it pass [blocks.bytes].
func (b *blocks) before(key []byte, inclusive bool) int {
	return sort.Search(b.count, func(n int) bool {
		at := b.place(n)
		return beyond(at.KeyBytes(), key, inclusive)
	})
}

// beyond reports whether a key with its version is after another without, or unless inclusive equal to it.
func beyond(versioned, key []byte, inclusive bool) bool {
	order := bytes.Compare(y.ParseKey(versioned), key)
	return order > 0 || order == 0 && !inclusive
}

// isSingle reports whether a block has one entry. It looks only at the block's
// end, which is mapped together with the start of the next.
func (b *blocks) isSingle(n int) bool {
	at := b.place(n)
	summed, _ := cutCounted(b.data[at.Offset():][:at.Len()], 1)
	return binary.BigEndian.Uint32(summed[len(summed)-4:]) == 1
}

// peek returns a block without checking it, and its checksum beside what that covers.
func (b *blocks) peek(n int) (block tableBlock, summed, sum []byte) {
	summed, sum = cutCounted(b.bytes(n), 1)
	block.entries, block.starts = cutCounted(summed, 4)
	return block, summed, sum
}

func (b *blocks) read(n int) tableBlock {
	block, summed, sum := b.peek(n)
	if sound, bit := &b.sound[n/32], uint32(1)<<(n%32); sound.Load()&bit == 0 {
		// The sum is a protocol buffer with one field, which is left out if it is zero.
		want, _ := binary.Uvarint(sum[min(len(sum), 1):])
		if uint64(crc32.Checksum(summed, y.CastagnoliCrcTable)) != want || block.len() == 0 {
			panic(damage)
		}
		sound.Or(bit)
	}
	return block
}

// A tableBlock is entries, and where each starts. An entry says how much of its
// key is the first entry's and how much is its own, then has that and its value.
type tableBlock struct{ entries, starts []byte }

const entryHeader = 4

func (b tableBlock) len() int { return len(b.starts) / 4 }

// entry writes the key over buf.
func (b tableBlock) entry(i int, buf []byte) (key, value []byte) {
	order, end := binary.NativeEndian, len(b.entries)
	if i+1 < b.len() {
		end = int(order.Uint32(b.starts[4*i+4:]))
	}
	entry := b.entries[order.Uint32(b.starts[4*i:]):end:end]
	shared, own := order.Uint16(entry), order.Uint16(entry[2:])
	entry = entry[entryHeader:]
	return append(append(buf[:0], b.entries[entryHeader:][:shared]...), entry[:own]...), entry[own:]
}
