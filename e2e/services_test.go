package e2e

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"shellmem/internal/testterm"
)

func TestTheSaveGetsAKeyThatTheStartupFileExports(t *testing.T) {
	each(t, both, allModes, func(r *rig) {
		var authorized atomic.Bool
		model := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
			authorized.Store(req.Header.Get("Authorization") == "Bearer only-in-memory")
			w.WriteHeader(http.StatusBadRequest)
		}))
		defer model.Close()
		r.Configure(fmt.Sprintf("[model]\nendpoint = %q\nname = \"any\"\napi_key_env = \"HOUSE_MODEL\"\n", model.URL))
		r.rc("", "export HOUSE_MODEL=only-in-memory")
		r.Repo("vpn")
		r.play("cd vpn", "touch main.tf", "git add main.tf", "git checkout nowhere")
		testterm.Eventually(r.t, "the model is asked with the key", authorized.Load)
	})
}
