// Package meaning finds passages by their embeddings. Only passages of shelves
// and queries are sent to the endpoint, both redacted; recordings never are.
package meaning

import (
	"cmp"
	"context"
	"errors"
	"math"
	"net/http"
	"slices"
	"time"

	"shellmem/internal/home"
	"shellmem/internal/index"
	"shellmem/internal/privacy"
	"shellmem/internal/session"
	"shellmem/internal/store"
)

// Enabled reports whether an endpoint is configured.
func Enabled(h *home.Home) bool { return h.Config.Embeddings.Endpoint != "" }

const (
	batchSize = 32
	// saveEvery bounds what a failure costs, and how often the store is locked.
	saveEvery = 32 * batchSize
	batchWait = 2 * time.Minute
	queryWait = 5 * time.Second
	// maxInput keeps most passages within a window of 512 tokens.
	maxInput = 1600
)

// Update embeds the passages that lack a vector, and reports how far it is.
func Update(ctx context.Context, h *home.Home, progress func(done, total int)) error {
	for done := 0; Enabled(h); {
		passages, total, err := lacking(h, saveEvery)
		if err != nil || total == 0 {
			return err
		}
		err = embedPassages(ctx, h, passages, func(n int) { progress(done+n, done+total) })
		if done += len(passages); err != nil || total == len(passages) {
			return err
		}
	}
	return nil
}

// Query embeds a query, and with it the few passages that an edit has left
// without a vector. It returns how many are still without.
func Query(ctx context.Context, h *home.Home, text string) (v Vector, behind int, err error) {
	ctx, cancel := context.WithTimeout(ctx, queryWait)
	defer cancel()
	vectors, err := embedFitting(ctx, h, []string{session.Prefix(privacy.New(h).Text(text), maxInput)})
	if err != nil {
		return nil, 0, err
	}
	passages, behind, err := lacking(h, 4*batchSize)
	if err == nil && behind > 0 && embedPassages(ctx, h, passages, func(int) {}) == nil {
		behind -= len(passages)
	}
	return vectors[0], behind, err
}

// lacking returns up to limit of the passages without a vector, and their number.
func lacking(h *home.Home, limit int) (passages []store.Passage, total int, err error) {
	err = store.View(h, func(r *store.Reader) error {
		seen := map[uint64]bool{}
		if err := r.Vectors(h.Config.Embeddings.Model, func(hash uint64, _ []byte) { seen[hash] = true }); err != nil {
			return err
		}
		for _, part := range r.Parts() {
			hashes, err := r.PassageHashes(part)
			if err != nil {
				return err
			}
			for ref, hash := range hashes {
				if seen[hash] {
					continue
				}
				if seen[hash], total = true, total+1; total <= limit {
					p, err := r.PassageAt(part, uint32(ref))
					if err != nil {
						return err
					}
					passages = append(passages, p)
				}
			}
		}
		return nil
	})
	return passages, total, err
}

func embedPassages(ctx context.Context, h *home.Home, passages []store.Passage, progress func(done int)) (err error) {
	vectors := map[uint64][]byte{}
	for batch := range slices.Chunk(passages, batchSize) {
		texts := make([]string, len(batch))
		for i := range batch {
			texts[i] = session.Prefix(batch[i].Content(), maxInput)
		}
		var found []Vector
		ctx, cancel := context.WithTimeout(ctx, batchWait)
		found, err = embedFitting(ctx, h, texts)
		if cancel(); err != nil {
			break
		}
		for i, v := range found {
			vectors[batch[i].Hash()] = v
		}
		progress(len(vectors))
	}
	if len(vectors) == 0 {
		return err
	}
	return errors.Join(err, store.Update(h, func(w *store.Writer) error { return w.PutVectors(h.Config.Embeddings.Model, vectors) }))
}

// embedFitting is embed for a server that refuses what is too long, as
// llama.cpp does with a 500: it halves the batch, and then the text.
func embedFitting(ctx context.Context, h *home.Home, texts []string) ([]Vector, error) {
	const shortest = 200
	vectors, err := embed(ctx, h, texts)
	r, _ := errors.AsType[refusal](err)
	if !slices.Contains([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusInternalServerError}, r.status) {
		return vectors, err
	} else if len(texts) == 1 {
		if len(texts[0]) < shortest {
			return nil, err
		}
		return embedFitting(ctx, h, []string{session.Prefix(texts[0], len(texts[0])/2)})
	}
	if vectors, err = embedFitting(ctx, h, texts[:len(texts)/2]); err != nil {
		return nil, err
	}
	rest, err := embedFitting(ctx, h, texts[len(texts)/2:])
	return append(vectors, rest...), err
}

// Neighbour is a passage near a query.
type Neighbour struct {
	Part       int
	Ref        uint32
	Similarity float64
}

// Nearest returns the passages of parts that their filters allow and that are
// near v, nearest first.
func Nearest(h *home.Home, r *store.Reader, parts []store.Part, v Vector, limit int) ([]Neighbour, error) {
	// Something is always nearest. These leave out what is near only by default.
	const floor, shareOfBest = 0.2, 0.75
	similarity := map[uint64]float64{}
	_, square := dot(v, v)
	err := r.Vectors(h.Config.Embeddings.Model, func(hash uint64, other []byte) {
		if len(other) == len(v) {
			if product, otherSquare := dot(v, other); product > floor*math.Sqrt(square*otherSquare) {
				similarity[hash] = product / math.Sqrt(square*otherSquare)
			}
		}
	})
	var near []Neighbour
	for i, part := range parts {
		if part.Shelf == "" || err != nil {
			continue
		}
		var hashes []uint64
		if hashes, err = r.PassageHashes(part); len(hashes) == part.Rows {
			err = part.Allowed(0, part.Rows, func(_ int, row index.Row) {
				if s, ok := similarity[hashes[row.Ref]]; ok {
					near = append(near, Neighbour{i, row.Ref, s})
				}
			})
		}
	}
	slices.SortStableFunc(near, func(a, b Neighbour) int { return cmp.Compare(b.Similarity, a.Similarity) })
	if far := slices.IndexFunc(near, func(n Neighbour) bool { return n.Similarity < shareOfBest*near[0].Similarity }); far >= 0 {
		near = near[:far]
	}
	return near[:min(limit, len(near))], err
}
