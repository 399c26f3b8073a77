// Package glpitest is a GLPI on loopback for tests. It answers as the REST
// API's source does, refusals and odd corners included.
package glpitest

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

// The credentials that the server accepts, and the user they belong to.
const (
	UserToken = "u5erT0kenOfTheFakeDesk"
	AppToken  = "appT0kenOfTheFakeDesk"
	Me        = 42
)

// Ticket is one row of the help desk.
type Ticket struct {
	ID, Priority, Status, Technician int
	Title                            string
}

// Server is the help desk.
type Server struct {
	URL string

	mu       sync.Mutex
	tickets  map[int]Ticket
	sessions map[string]int // the calls that each has answered
	logins   int
	lifetime int
}

// New starts a server whose sessions expire after lifetime calls, or never if it is 0.
func New(t testing.TB, lifetime int, tickets ...Ticket) *Server {
	s := &Server{tickets: map[int]Ticket{}, sessions: map[string]int{}, lifetime: lifetime}
	s.Put(tickets...)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method != http.MethodGet || r.ContentLength != 0 || r.Header.Get("Content-Type") != "application/json" {
			t.Errorf("GLPI was sent %s %s, type %q; want a JSON GET with no body", r.Method, r.URL, r.Header.Get("Content-Type"))
		}
		s.mu.Lock()
		defer s.mu.Unlock()
		status, body := s.answer(r)
		w.WriteHeader(status)
		_ = json.NewEncoder(w).Encode(body) // the client may have given up
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Put adds or replaces tickets.
func (s *Server) Put(tickets ...Ticket) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, t := range tickets {
		s.tickets[t.ID] = t
	}
}

// Sessions counts the logins so far, and those not yet ended.
func (s *Server) Sessions() (logins, open int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.logins, len(s.sessions)
}

type object = map[string]any

func refuse(status int, code string) (int, any) { return status, []string{code, "texto traduzido"} }

func (s *Server) answer(r *http.Request) (int, any) {
	path, ok := strings.CutPrefix(r.URL.Path, "/apirest.php/")
	session := r.Header.Get("Session-Token")
	calls, known := s.sessions[session]
	switch {
	case !ok:
		return http.StatusNotFound, "Not Found"
	case r.Header.Get("App-Token") != AppToken:
		return refuse(http.StatusBadRequest, "ERROR_WRONG_APP_TOKEN_PARAMETER")
	case path == "initSession" && r.Header.Get("Authorization") != "user_token "+UserToken:
		return refuse(http.StatusUnauthorized, "ERROR_GLPI_LOGIN_USER_TOKEN")
	case path == "initSession":
		s.logins++
		session = fmt.Sprint("s3ssionT0ken", s.logins)
		s.sessions[session] = 0
		return http.StatusOK, object{"session_token": session}
	case !known || s.lifetime > 0 && calls >= s.lifetime:
		delete(s.sessions, session)
		return refuse(http.StatusUnauthorized, "ERROR_SESSION_TOKEN_INVALID")
	}
	s.sessions[session]++
	switch path {
	case "killSession":
		delete(s.sessions, session)
		return http.StatusOK, true
	case "getFullSession":
		return http.StatusOK, object{"session": object{"glpiID": Me}}
	case "search/Ticket":
		return s.search(r)
	}
	id, _ := strconv.Atoi(strings.TrimPrefix(path, "Ticket/"))
	if t, ok := s.tickets[id]; ok {
		return http.StatusOK, object{"id": t.ID, "name": encode(t.Title), "priority": t.Priority, "status": t.Status, "is_deleted": 0}
	}
	return refuse(http.StatusNotFound, "ERROR_ITEM_NOT_FOUND")
}

func (s *Server) search(r *http.Request) (int, any) {
	q := r.URL.Query()
	want := map[string]string{}
	for i := 0; q.Has(fmt.Sprintf("criteria[%d][field]", i)); i++ {
		want[q.Get(fmt.Sprintf("criteria[%d][field]", i))] = q.Get(fmt.Sprintf("criteria[%d][value]", i))
	}
	var rows []object
	for _, id := range slices.Sorted(maps.Keys(s.tickets)) {
		t := s.tickets[id]
		if want["5"] != "" && want["5"] != strconv.Itoa(t.Technician) || want["12"] == "notold" && (t.Status == 5 || t.Status == 6) {
			continue
		}
		row := object{"1": encode(t.Title), "80": "Root entity", "5": []string{"7", strconv.Itoa(t.Technician)}, "18": nil}
		for i := 0; q.Has(fmt.Sprintf("forcedisplay[%d]", i)); i++ {
			field := q.Get(fmt.Sprintf("forcedisplay[%d]", i))
			if value, ok := (object{"2": t.ID, "3": strconv.Itoa(t.Priority), "12": t.Status})[field]; ok {
				row[field] = value
			}
		}
		rows = append(rows, row)
	}
	var from, to int
	if _, err := fmt.Sscanf(q.Get("range"), "%d-%d", &from, &to); err != nil {
		return refuse(http.StatusBadRequest, "ERROR")
	} else if from > len(rows) {
		return refuse(http.StatusBadRequest, "ERROR_RANGE_EXCEED_TOTAL")
	}
	page := rows[from:min(to+1, len(rows))]
	reply := object{"totalcount": len(rows), "count": len(page)}
	if len(page) > 0 {
		reply["data"] = page
	}
	if len(page) < len(rows) {
		return http.StatusPartialContent, reply
	}
	return http.StatusOK, reply
}

// encode is what GLPI 10 does to all text.
func encode(text string) string {
	return strings.NewReplacer("&", "&#38;", "<", "&#60;", ">", "&#62;").Replace(text)
}
