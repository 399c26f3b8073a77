package glpi

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"shellmem/internal/config"
	"shellmem/internal/textfile"
	"shellmem/internal/ui"
)

const (
	pageSize   = 100
	maxTickets = 2000
	maxReply   = 16 << 20
)

// The ids of a ticket's search options.
const (
	fieldTitle      = "1"
	fieldID         = "2"
	fieldPriority   = "3"
	fieldTechnician = "5"
	fieldStatus     = "12"
)

// client reads GLPI's REST API. It sends nothing but GET.
type client struct {
	base    *url.URL
	tokens  tokens
	http    *http.Client
	session string
}

func newClient(base *url.URL, t tokens, timeout time.Duration) *client {
	// A redirect would carry the tokens to wherever it points.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &client{base: base, tokens: t, http: &http.Client{Timeout: timeout, CheckRedirect: stay}}
}

// apiURL accepts the address of the site or of its API.
func apiURL(address string) (*url.URL, error) {
	u, err := url.Parse(strings.TrimSpace(address))
	if err != nil || u.Host == "" || u.Scheme != "https" && u.Scheme != "http" || u.User != nil || u.RawQuery != "" {
		// The address is not repeated, since it may hold a credential.
		return nil, errors.New("glpi.url must look like https://glpi.example.com, with no login or query in it")
	}
	if !strings.Contains(u.Path, "/apirest.php") && !strings.Contains(u.Path, "/api.php/") {
		u = u.JoinPath("apirest.php")
	}
	return u, nil
}

// apiError is a refusal by GLPI. Only its code is kept: the text that comes
// with it is translated, and may repeat what was sent.
type apiError string

const (
	errExpired  apiError = "ERROR_SESSION_TOKEN_INVALID"
	errRange    apiError = "ERROR_RANGE_EXCEED_TOTAL"
	errNotFound apiError = "ERROR_ITEM_NOT_FOUND"
	errNoRight  apiError = "ERROR_RIGHT_MISSING"
)

func (e apiError) Error() string {
	next := "check that the REST API is enabled, under Setup > General > API"
	switch e {
	case "ERROR_GLPI_LOGIN_USER_TOKEN":
		next = "the user token is wrong; copy it from your GLPI preferences, under Remote access keys"
	case "ERROR_APP_TOKEN_PARAMETERS_MISSING", "ERROR_WRONG_APP_TOKEN_PARAMETER":
		next = "give the API client's token in " + config.GLPIAppTokenVar + " or through glpi.app_token_command"
	case "ERROR_NOT_ALLOWED_IP":
		next = "ask GLPI's administrator for an API client that allows this machine's address"
	case errNoRight:
		next = "your default GLPI profile must be allowed to see tickets"
	case errExpired:
		next = "GLPI keeps dropping the session; try again later"
	}
	return "GLPI answered " + string(e) + "\n" + next
}

func (c *client) login(ctx context.Context) error {
	var reply struct {
		Token string `json:"session_token"`
	}
	c.session = ""
	if err := c.send(ctx, "initSession", nil, &reply); err != nil {
		return err
	}
	if c.session = reply.Token; c.session == "" {
		return c.notTheAPI("no session")
	}
	return nil
}

func (c *client) logout(ctx context.Context) {
	_ = c.send(ctx, "killSession", nil, new(json.RawMessage)) // a session left open expires by itself
}

// get logs in again, once, if the session has expired.
func (c *client) get(ctx context.Context, path string, query url.Values, reply any) error {
	err := c.send(ctx, path, query, reply)
	if errors.Is(err, errExpired) {
		if err = c.login(ctx); err == nil {
			err = c.send(ctx, path, query, reply)
		}
	}
	return err
}

func (c *client) send(ctx context.Context, path string, query url.Values, reply any) error {
	address := c.base.JoinPath(path)
	address.RawQuery = query.Encode()
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	if c.tokens.app != "" {
		req.Header.Set("App-Token", c.tokens.app)
	}
	if c.session == "" {
		req.Header.Set("Authorization", "user_token "+c.tokens.user)
	} else {
		req.Header.Set("Session-Token", c.session)
	}
	resp, err := c.http.Do(req)
	if err != nil {
		return c.unreachable(err)
	}
	defer resp.Body.Close()
	body, err := io.ReadAll(textfile.NewReader(io.LimitReader(resp.Body, maxReply)))
	if err != nil {
		return c.unreachable(err)
	}
	var refusal []string
	if json.Unmarshal(body, &refusal) == nil && len(refusal) > 0 && strings.HasPrefix(refusal[0], "ERROR") {
		return apiError(ui.Line(refusal[0], 60))
	}
	if resp.StatusCode != http.StatusOK && resp.StatusCode != http.StatusPartialContent {
		return c.notTheAPI(fmt.Sprintf("HTTP %d %s", resp.StatusCode, http.StatusText(resp.StatusCode)))
	}
	if json.Unmarshal(body, reply) != nil {
		return c.notTheAPI("something other than the expected JSON")
	}
	return nil
}

func (c *client) notTheAPI(what string) error {
	return fmt.Errorf("%s answered with %s\ncheck that GLPI is up and that glpi.url is its final address", c.base, what)
}

func (c *client) unreachable(err error) error {
	if slow, ok := errors.AsType[interface {
		error
		Timeout() bool
	}](err); ok && slow.Timeout() {
		return fmt.Errorf("%s timed out after %s\ncheck your network or VPN, or raise glpi.timeout_seconds", c.base.Host, ui.Span(c.http.Timeout))
	}
	if wrapped, ok := errors.AsType[*url.Error](err); ok {
		err = wrapped.Err
	}
	return fmt.Errorf("cannot reach %s: %w\ncheck glpi.url and your network or VPN", c.base.Host, err)
}

// assigned returns the unsolved tickets whose technician is the user.
func (c *client) assigned(ctx context.Context) (desk, error) {
	var me struct {
		Session struct {
			ID cell `json:"glpiID"`
		}
	}
	if err := c.get(ctx, "getFullSession", nil, &me); err != nil {
		return nil, err
	}
	if me.Session.ID.number() == 0 {
		return nil, c.notTheAPI("no user")
	}
	query := url.Values{
		"criteria[0][field]": {fieldTechnician}, "criteria[0][searchtype]": {"equals"}, "criteria[0][value]": {string(me.Session.ID)},
		"criteria[1][link]":  {"AND"},
		"criteria[1][field]": {fieldStatus}, "criteria[1][searchtype]": {"equals"}, "criteria[1][value]": {"notold"},
		"sort": {fieldID}, "order": {"ASC"},
	}
	for i, field := range []string{fieldID, fieldTitle, fieldPriority, fieldStatus} {
		query.Set(fmt.Sprintf("forcedisplay[%d]", i), field)
	}
	found := desk{} // a ticket opened between two pages repeats a row
	for from := 0; ; {
		var page struct {
			Total cell `json:"totalcount"`
			Data  []map[string]cell
		}
		query.Set("range", fmt.Sprintf("%d-%d", from, from+pageSize-1))
		// The range is refused when tickets were solved since the last page.
		if err := c.get(ctx, "search/Ticket", query, &page); err != nil && !errors.Is(err, errRange) {
			return nil, err
		}
		if page.Total.number() > maxTickets {
			return nil, fmt.Errorf("%d open tickets are assigned to this user, and the limit is %d\nuse the token of a person, not of a shared account", page.Total.number(), maxTickets)
		}
		for _, row := range page.Data {
			if id := row[fieldID].number(); id > 0 {
				found[id] = newTicket(row[fieldTitle], row[fieldPriority], row[fieldStatus], assigned)
			}
		}
		// The last page is a 206 too, and a server may give fewer rows than were asked for.
		if from += len(page.Data); len(page.Data) == 0 || from >= page.Total.number() {
			return found, nil
		}
	}
}

// ticket reads one that is not among the user's open tickets.
func (c *client) ticket(ctx context.Context, id int) (ticket, error) {
	var t struct {
		Name, Priority, Status cell
		Deleted                cell `json:"is_deleted"`
	}
	err := c.get(ctx, "Ticket/"+strconv.Itoa(id), url.Values{"get_hateoas": {"0"}}, &t)
	if errors.Is(err, errNotFound) || errors.Is(err, errNoRight) || t.Deleted.number() == 1 {
		return ticket{standing: missing}, nil
	}
	return newTicket(t.Name, t.Priority, t.Status, elsewhere), err
}
