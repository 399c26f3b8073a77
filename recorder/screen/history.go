package screen

import (
	"strings"

	"shellmem/internal/session"
)

// More is kept than a record holds, so that a secret lying across the final
// cut is whole when it is redacted.
const (
	keptHead = session.OutputHead + 8<<10
	keptTail = session.OutputTail + 16<<10
)

// history is the text that has scrolled off the screen: its two ends.
type history struct {
	kept    []byte // after keptHead bytes, omitted bytes are missing
	omitted int64
}

func (h *history) reset() { h.kept, h.omitted = h.kept[:0], 0 }

func (h *history) add(r *row) {
	h.kept = r.appendTo(h.kept)
	h.slide()
}

func (h *history) addLine(line []byte) {
	h.kept = append(append(h.kept, line...), '\n')
	h.slide()
}

func (h *history) slide() {
	// Sliding only now and then keeps the copying to a byte for each byte.
	if excess := len(h.kept) - keptHead - keptTail; excess > keptTail {
		h.kept = append(h.kept[:keptHead], h.kept[keptHead+excess:]...)
		h.omitted += int64(excess)
	}
}

func (h *history) text(visible []byte) (string, int64) {
	all := string(h.kept) + string(visible)
	excess := max(len(all)-keptHead-keptTail, 0)
	omitted := h.omitted + int64(excess)
	if omitted == 0 {
		return all, 0
	}
	return strings.ToValidUTF8(all[:keptHead]+session.Gap(omitted)+all[keptHead+excess:], "?"), omitted
}
