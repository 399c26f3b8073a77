package store

import (
	"bytes"
	"encoding/binary"

	"github.com/cespare/xxhash/v2"
)

// Embeddings are kept by the hash of their passage, so they outlive a rebuilt
// segment and a moved file.

func vectorPrefix(model string) []byte {
	return numberKey(keyVector, uint32(xxhash.Sum64String(model)))
}

// PassageHashes returns the hash of each passage of a shelf's part, by reference.
func (r *Reader) PassageHashes(part Part) ([]uint64, error) {
	data, err := r.data.Get(segment{ID: part.id}.key(keyHashes))
	hashes := make([]uint64, len(data)/8)
	for i := range hashes {
		hashes[i] = binary.BigEndian.Uint64(data[8*i:])
	}
	return hashes, err
}

// Vectors yields the embeddings that a model made. Each is valid only during the call.
func (r *Reader) Vectors(model string, yield func(hash uint64, vector []byte)) error {
	prefix := vectorPrefix(model)
	return r.data.walk(prefix, prefix, false, func(key, vector []byte) bool {
		yield(binary.BigEndian.Uint64(key[len(prefix):]), vector)
		return true
	})
}

// PutVectors adds embeddings, and removes those of other models and of
// passages that are no longer on any shelf.
func (w *Writer) PutVectors(model string, vectors map[uint64][]byte) error {
	shelved := map[uint64]bool{}
	for _, part := range w.Parts() {
		hashes, err := w.PassageHashes(part)
		if err != nil {
			return err
		}
		for _, hash := range hashes {
			shelved[hash] = true
		}
	}
	prefix := vectorPrefix(model)
	err := w.data.walk([]byte{keyVector}, nil, false, func(key, _ []byte) bool {
		if !bytes.HasPrefix(key, prefix) || !shelved[binary.BigEndian.Uint64(key[len(prefix):])] {
			w.remove(bytes.Clone(key))
		}
		return true
	})
	if err != nil {
		return err
	}
	for hash, vector := range vectors {
		if shelved[hash] {
			w.set(binary.BigEndian.AppendUint64(bytes.Clone(prefix), hash), vector)
		}
	}
	return w.commit()
}
