package store

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/klauspost/compress/zstd"

	"shellmem/internal/index"
	"shellmem/internal/session"
)

// Badger checks its own blocks, so the frames carry no checksum. Neither
// constructor fails on constant options.
var (
	encoder = sync.OnceValue(func() *zstd.Encoder {
		e, _ := zstd.NewWriter(nil, zstd.WithEncoderLevel(zstd.SpeedFastest), zstd.WithEncoderCRC(false),
			zstd.WithEncoderConcurrency(1), zstd.WithWindowSize(1<<17), zstd.WithAllLitEntropyCompression(true))
		return e
	})
	decoder = sync.OnceValue(func() *zstd.Decoder {
		d, _ := zstd.NewReader(nil, zstd.WithDecoderConcurrency(0))
		return d
	})
)

func compress(data []byte) []byte { return encoder().EncodeAll(data, nil) }

func (d database) inflate(key []byte) ([]byte, error) {
	stored, err := d.need(key)
	if err != nil {
		return nil, err
	}
	return inflate(key, stored)
}

func inflate(key, stored []byte) ([]byte, error) {
	data, err := decoder().DecodeAll(stored, nil)
	if err != nil {
		return nil, fmt.Errorf("%w: key %q: %w", errUnreadable, key, err)
	}
	return data, nil
}

func appendText[T ~string | ~[]byte](buf []byte, text T) []byte {
	return append(binary.AppendUvarint(buf, uint64(len(text))), text...)
}

// A block is a list of encoded entries, compressed together.
type block [][]byte

func (b block) encode() []byte {
	size := 0
	for _, entry := range b {
		size += len(entry) + binary.MaxVarintLen32
	}
	buf := make([]byte, 0, size)
	for _, entry := range b {
		buf = appendText(buf, entry)
	}
	return compress(buf)
}

func (d database) block(key []byte) (block, error) {
	data, err := d.inflate(key)
	if err != nil {
		return nil, err
	}
	return decodeBlock(data)
}

func decodeBlock(data []byte) (block, error) {
	b := make(block, 0, blockRecords)
	in := index.Decoder{Data: data}
	for len(in.Data) > 0 {
		b = append(b, in.Bytes())
	}
	return b, in.Err
}

// entry is a record without its output, which has a key of its own.
type entry struct {
	session.Record
	outputSize, outputStored int64
}

func (e *entry) encode() []byte {
	buf := make([]byte, 0, 192+len(e.Command))
	for _, text := range [...]string{
		string(e.ID), e.Command, e.Expanded, string(e.Session), string(e.Kind), e.Project, string(e.ProjectID),
		e.Cwd, string(e.State), e.Host, e.Shell, string(e.Author),
	} {
		buf = appendText(buf, text)
	}
	buf = binary.AppendUvarint(buf, uint64(len(e.Context)))
	if len(e.Context) > 0 {
		for _, key := range slices.Sorted(maps.Keys(e.Context)) {
			buf = appendText(appendText(buf, key), e.Context[key])
		}
	}
	_, zone := e.Started.Zone()
	for _, n := range [...]int64{int64(zone), e.OmittedBytes, e.Started.Unix(), int64(e.Started.Nanosecond()), e.DurationMS, e.outputSize, e.outputStored} {
		buf = binary.AppendVarint(buf, n)
	}
	if e.Exit != nil {
		buf = binary.AppendVarint(buf, int64(*e.Exit))
	}
	return buf
}

// lineOf returns an entry's [session.Record.Effective].
func lineOf(data []byte) string {
	in := index.Decoder{Data: data}
	_, command, expanded := in.Bytes(), in.Bytes(), in.Bytes()
	return cmp.Or(string(expanded), string(command))
}

func decodeEntry(data []byte) (entry, error) {
	in, all := index.Decoder{Data: data}, string(data)
	text := func() string { // all share one allocation
		n := len(in.Bytes())
		return all[len(all)-len(in.Data)-n : len(all)-len(in.Data)]
	}
	var e entry
	e.ID, e.Command, e.Expanded, e.Session, e.Kind = session.ID(text()), text(), text(), session.ID(text()), session.Kind(text())
	e.Project, e.ProjectID, e.Cwd, e.State = text(), session.ProjectID(text()), text(), session.State(text())
	e.Host, e.Shell, e.Author = text(), text(), session.Author(text())
	for n := in.Uint(); n > 0 && in.Err == nil; n-- {
		if e.Context == nil {
			e.Context = session.Context{}
		}
		key := session.ContextKey(text())
		e.Context[key] = text()
	}
	zone := time.UTC
	if offset := in.Int(); offset != 0 {
		zone = time.FixedZone("", int(offset))
	}
	e.OmittedBytes = in.Int()
	e.Started = time.Unix(in.Int(), in.Int()).In(zone)
	e.DurationMS, e.outputSize, e.outputStored = in.Int(), in.Int(), in.Int()
	if len(in.Data) > 0 {
		e.Exit = new(int(in.Int()))
	}
	return e, in.Err
}

func encodeNumbers(numbers []uint32) []byte {
	var buf []byte
	var last uint32
	for _, n := range numbers {
		buf, last = binary.AppendUvarint(buf, uint64(n-last)), n
	}
	return buf
}

func decodeNumbers(data []byte) ([]uint32, error) {
	var numbers []uint32
	var last uint32
	in := index.Decoder{Data: data}
	for len(in.Data) > 0 {
		last += uint32(in.Uint())
		numbers = append(numbers, last)
	}
	return numbers, in.Err
}
