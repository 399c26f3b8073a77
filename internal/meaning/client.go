package meaning

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"net/http"
	"net/url"
	"strings"

	"shellmem/internal/home"
	"shellmem/internal/ui"
)

// embed asks an OpenAI-compatible endpoint for the vectors of texts.
func embed(ctx context.Context, h *home.Home, texts []string) ([]Vector, error) {
	cfg := h.Config.Embeddings
	body, err := json.Marshal(struct {
		Model string   `json:"model"`
		Input []string `json:"input"`
	}{cfg.Model, texts})
	if err != nil {
		return nil, err
	}
	address, err := url.Parse(strings.TrimSuffix(strings.TrimRight(cfg.Endpoint, "/"), "/embeddings"))
	if err != nil || address.Host == "" {
		return nil, fmt.Errorf("embeddings.endpoint must be like http://localhost:11434/v1, not %q", cfg.Endpoint)
	} else if address.Path == "" {
		address.Path = "/v1"
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, address.JoinPath("embeddings").String(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/json")
	if key := h.Getenv(cfg.APIKeyEnv); cfg.APIKeyEnv != "" && key != "" {
		request.Header.Set("Authorization", "Bearer "+key)
	}
	// The user's text goes to the endpoint that they named, and to no other.
	client := http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	response, err := client.Do(request)
	if err != nil {
		return nil, err
	}
	defer response.Body.Close()
	return decode(response, len(texts))
}

// refusal is an answer other than 200.
type refusal struct {
	status  int
	message string
}

func (r refusal) Error() string {
	return strings.TrimSpace(fmt.Sprintf("the endpoint answered %d %s", r.status, ui.Line(r.message, 200)))
}

func decode(response *http.Response, want int) ([]Vector, error) {
	var answer struct {
		Data []struct {
			Index     *int      `json:"index"`
			Embedding []float32 `json:"embedding"`
		} `json:"data"`
		Error struct {
			Message string `json:"message"`
		} `json:"error"`
	}
	err := json.NewDecoder(io.LimitReader(response.Body, 64<<20)).Decode(&answer)
	if response.StatusCode != http.StatusOK {
		return nil, refusal{response.StatusCode, answer.Error.Message}
	} else if err != nil {
		return nil, fmt.Errorf("the endpoint's answer: %w", err)
	}
	vectors := make([]Vector, want)
	for i, item := range answer.Data {
		if item.Index != nil {
			i = *item.Index
		}
		if 0 <= i && i < want {
			vectors[i] = quantize(item.Embedding)
		}
	}
	for _, v := range vectors {
		if len(v) == 0 || len(v) != len(vectors[0]) {
			return nil, fmt.Errorf("the endpoint did not answer with %s of one size", ui.Count(want, "vector"))
		}
	}
	return vectors, nil
}

// Vector is an embedding with one signed byte for each dimension. Only its direction counts.
type Vector []byte

func quantize(values []float32) Vector {
	largest := math.SmallestNonzeroFloat64
	for _, x := range values {
		largest = max(largest, math.Abs(float64(x)))
	}
	v := make(Vector, len(values))
	for i, x := range values {
		v[i] = byte(int8(math.Round(float64(x) / largest * math.MaxInt8)))
	}
	return v
}

func dot(a, b Vector) (product, squareOfB float64) {
	var ab, bb int32
	for i, x := range b[:len(a)] {
		y := int32(int8(x))
		ab, bb = ab+int32(int8(a[i]))*y, bb+y*y
	}
	return float64(ab), float64(bb)
}
