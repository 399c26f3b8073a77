package store

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"slices"
	"syscall"

	"github.com/dgraph-io/badger/v4/fb"
	"github.com/dgraph-io/badger/v4/y"
	flatbuffers "github.com/google/flatbuffers/go"
	"google.golang.org/protobuf/encoding/protowire"
)

// A judge tells the fate of an entry.
type judge func(key []byte, v version) (fate, error)

// slot is the part of a table that one block fills.
type slot struct {
	first      []byte // key, with its version
	start, end int64
	block      int    // its number before
	content    []byte // without its checksum; nil if it has lost nothing
}

// patches returns those that take the dropped entries out of the table. All are
// under the suspect keys, which are in order. It returns none if the table is
// better written anew, or must be.
func (f *tableFile) patches(suspects []string, fateOf judge) (patches []patch, err error) {
	t, err := f.open()
	if err != nil {
		return nil, err
	}
	// With a second link, the file is also somebody's backup.
	if info, err := t.Fd.Stat(); err != nil || t.Size() < smallTable || t.Size() > maxPatched || info.Sys().(*syscall.Stat_t).Nlink > 1 {
		return nil, err
	}
	it, err := f.seek(nil, false)
	if err != nil {
		return nil, err
	}
	p := patcher{it: it, fateOf: fateOf, keys: t.KeyCount(), live: int64(t.UncompressedSize())}
	it.move(func() {
		if p.sift(suspects, t.Biggest()); !p.hopeless && len(p.slots) > 0 && p.live > t.Size()/2 {
			patches = p.patches(t.MaxVersion())
		}
	})
	if it.err != nil {
		return nil, it.err
	}
	return patches, p.err
}

// A patcher panics on damage, as [blocks] does.
type patcher struct {
	it       *tableIterator
	fateOf   judge
	slots    []slot
	keys     uint32
	live     int64 // bytes of blocks that are not padding
	hopeless bool
	err      error
}

// sift leaves a slot for each block that keeps an entry. They leave no gaps.
func (p *patcher) sift(suspects []string, biggest []byte) {
	b := &p.it.file.blocks
	for n := 0; n < b.count && !p.hopeless; n++ {
		at, last := b.place(n), biggest
		if n+1 < b.count {
			next := b.place(n + 1)
			last = next.KeyBytes()
		}
		s := slot{first: at.KeyBytes(), end: int64(at.Offset()) + int64(at.Len()), block: n}
		if i, _ := slices.BinarySearch(suspects, string(y.ParseKey(s.first))); i < len(suspects) && suspects[i] <= string(y.ParseKey(last)) {
			p.siftBlock(&s)
		}
		if before := len(p.slots) - 1; before >= 0 && s.first == nil {
			p.slots[before].end = s.end
		} else if before >= 0 {
			s.start = p.slots[before].end
		}
		if s.first != nil {
			p.slots = append(p.slots, s)
		}
	}
}

// siftBlock encodes what stays of a block as Badger does, which itself writes only whole tables.
func (p *patcher) siftBlock(s *slot) {
	var first, content, starts []byte
	it, order := p.it, binary.NativeEndian
	it.enter(s.block)
	for i := range it.block.len() {
		it.key, it.value = it.block.entry(i, it.key)
		if fate, err := p.fateOf(y.ParseKey(it.key), it.version()); err != nil || fate == revalued {
			p.hopeless, p.err = true, err
			return
		} else if fate == dropped {
			p.keys--
			continue
		}
		shared := 0
		for shared < min(len(it.key), len(first)) && it.key[shared] == first[shared] {
			shared++
		}
		if first == nil {
			first = bytes.Clone(it.key)
		}
		starts = order.AppendUint32(starts, uint32(len(content)))
		content = order.AppendUint16(order.AppendUint16(content, uint16(shared)), uint16(len(it.key)-shared))
		content = append(append(content, it.key[shared:]...), it.value...)
	}
	if len(starts) < len(it.block.starts) {
		p.live -= int64(len(it.block.entries) - len(content))
		s.first, s.content = first, binary.BigEndian.AppendUint32(append(content, starts...), uint32(len(starts)/4))
	}
}

// patches returns none if they would cover half of the table, or a block has no room.
func (p *patcher) patches(maxVersion uint64) (patches []patch) {
	file, covered := p.it.file, int64(0)
	for _, s := range p.slots {
		if at := file.blocks.place(s.block); s.content == nil {
			if int64(at.Len()) == s.end-s.start {
				continue
			}
			file.blocks.read(s.block) // so that damage gets no new checksum
			_, s.content, _ = file.blocks.peek(s.block)
		}
		if covered += s.end - s.start; int64(len(s.content)+checksumRoom) > s.end-s.start || covered > int64(len(file.blocks.data)/2) {
			return nil
		}
		patches = append(patches, fill(file.id, s.start, s.end, s.content, s.content)...)
	}
	// The index is found from the end of the file, which grows if it must.
	index, start := p.index(maxVersion), p.slots[len(p.slots)-1].end
	end := max(int64(len(file.blocks.data)), start+int64(len(index)+4+checksumRoom))
	return append(patches, fill(file.id, start, end, binary.BigEndian.AppendUint32(index, uint32(len(index))), index)...)
}

// checksumRoom is the most that a checksum takes without padding: two tags, the sum and two lengths.
const checksumRoom = 2 + binary.MaxVarintLen32 + 4 + 4

// fill writes content and then a checksum that reaches to end. A checksum is a
// protocol buffer before its own length, and is padded with a field that no reader knows.
func fill(table uint64, start, end int64, content, summed []byte) []patch {
	const sumField, paddingField = 2, 15
	sum := protowire.AppendVarint(protowire.AppendTag(nil, sumField, protowire.VarintType), uint64(crc32.Checksum(summed, y.CastagnoliCrcTable)))
	sum = protowire.AppendTag(sum, paddingField, protowire.BytesType)
	length := uint32(end-start) - uint32(len(content)) - 4
	padding := length - uint32(len(sum)) - 4
	sum = append(sum, byte(padding)|0x80, byte(padding>>7)|0x80, byte(padding>>14)|0x80, byte(padding>>21)) // a varint of a known width
	return []patch{
		{table, start, end - 4 - start, slices.Concat(content, sum)},
		{table, end - 4, 4, binary.BigEndian.AppendUint32(nil, length)},
	}
}

func (p *patcher) index(maxVersion uint64) []byte {
	b := flatbuffers.NewBuilder(64 * len(p.slots))
	places := make([]flatbuffers.UOffsetT, len(p.slots))
	for i, s := range p.slots {
		key := b.CreateByteVector(s.first)
		fb.BlockOffsetStart(b)
		fb.BlockOffsetAddKey(b, key)
		fb.BlockOffsetAddOffset(b, uint32(s.start))
		fb.BlockOffsetAddLen(b, uint32(s.end-s.start))
		places[i] = fb.BlockOffsetEnd(b)
	}
	offsets := b.CreateVectorOfTables(places)
	fb.TableIndexStart(b)
	fb.TableIndexAddOffsets(b, offsets)
	fb.TableIndexAddMaxVersion(b, maxVersion)
	fb.TableIndexAddKeyCount(b, p.keys)
	fb.TableIndexAddUncompressedSize(b, uint32(p.live))
	fb.TableIndexAddOnDiskSize(b, uint32(p.live))
	b.Finish(fb.TableIndexEnd(b))
	return b.FinishedBytes()
}
