package glpi

import (
	"maps"
	"slices"
	"strconv"

	"shellmem/internal/home"
	"shellmem/memory"
)

// Review lists the tasks completed here whose ticket was still open at the
// last sync. It does not use the network.
func Review(h *home.Home, book *memory.Book) (memory.Review, error) {
	seen := readLedger(h)
	maps.DeleteFunc(seen, func(_ int, s sighting) bool { return s.Standing != assigned })
	if h.Config.GLPI.URL == "" || len(seen) == 0 {
		return nil, nil
	}
	tasks, err := readTasks(book)
	var review memory.Review
	for _, id := range slices.Sorted(maps.Keys(seen)) {
		if done, ok := tasks.done[id]; ok && len(tasks.pending[id]) == 0 {
			review = append(review, memory.ReviewItem{
				Topic: "Completed here, still open in GLPI", Project: done.Project, Text: done.Text, ID: done.ID,
				Command: "shellmem about '" + tagPrefix + strconv.Itoa(id) + "'",
			})
		}
	}
	return review, err
}
