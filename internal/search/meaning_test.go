package search

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"shellmem/internal/kb"
)

// embedder knows two topics, and refuses long texts as llama.cpp does.
type embedder struct {
	sync.Mutex
	seen []string
}

func (e *embedder) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	var request struct{ Input []string }
	if json.NewDecoder(r.Body).Decode(&request) != nil || r.URL.Path != "/v1/embeddings" || r.Header.Get("Authorization") != "Bearer k" {
		http.NotFound(w, r)
		return
	}
	type item struct {
		Embedding [3]float32 `json:"embedding"`
	}
	var answer struct {
		Data []item `json:"data"`
	}
	for _, text := range request.Input {
		if len(text) > 600 {
			http.Error(w, `{"error":{"message":"too large"}}`, http.StatusInternalServerError)
			return
		}
		vector := [3]float32{0, 0, 1}
		if strings.Contains(text, "car") || strings.Contains(text, "automobile") {
			vector = [3]float32{1, 0.1, 0}
		}
		answer.Data = append(answer.Data, item{vector})
	}
	e.Lock()
	defer e.Unlock()
	e.seen = append(e.seen, request.Input...)
	_ = json.NewEncoder(w).Encode(answer)
}

func (e *embedder) drain() []string {
	e.Lock()
	defer e.Unlock()
	seen := e.seen
	e.seen = nil
	return seen
}

func TestMeaningIsFusedWithWordsAndMayFail(t *testing.T) {
	f, model := newFixture(t), &embedder{}
	server := httptest.NewServer(model)
	defer server.Close()
	f.Env = append(f.Env, "KEY=k")
	f.Configure("[embeddings]\nendpoint = \"" + server.URL + "/v1\"\nmodel = \"m\"\napi_key_env = \"KEY\"\n")
	f.Write("docs/a.md", "park the car, password=hunter2222\n"+strings.Repeat("long ", 200))
	f.Write("docs/b.md", "bake the bread")
	f.ran("p", "ls automobile => private output")
	_, err := kb.Add(f.Home(), "docs", f.Path("docs"))
	check(t, err)
	check(t, Refresh(t.Context(), f.Home()))
	if seen := model.drain(); len(seen) != 2 || strings.Contains(strings.Join(seen, ""), "hunter2222") {
		t.Errorf("the endpoint was sent %q", seen)
	}
	f.expect(Query{Text: "automobile"}, "r0 ~/docs/a.md:1")
	f.expect(Query{Text: "automobile", Kinds: []Kind{Memory}}, "")

	f.Write(".local/share/shellmem/memory/global.md", "- sell the automobile\n")
	model.drain()
	f.expect(Query{Text: "automobile"}, "memory/global.md:1 r0 ~/docs/a.md:1")
	if seen := model.drain(); len(seen) != 2 {
		t.Errorf("for one query and one new note, the endpoint was sent %q", seen)
	}

	server.Close()
	if result := f.find(Query{Text: "bread"}); len(result.Hits) != 1 || len(result.Notices) != 1 || !strings.Contains(result.Notices[0], "words only") {
		t.Errorf("with the endpoint down: %+v", result)
	}
}
