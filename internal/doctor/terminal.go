package doctor

import (
	"errors"
	"os/exec"

	"shellmem/internal/control"
	"shellmem/internal/health"
	"shellmem/internal/home"
	"shellmem/recorder"
)

func terminal(h *home.Home) health.Finding {
	f := health.Finding{Check: "terminal"}
	reply, err := control.Here(h.Getenv, control.Request{Op: control.Status})
	mode := recorder.Mode(h.Getenv("SHELLMEM_MODE"))
	switch reason := recorder.Unwanted(mode, h.Getenv); {
	case !mode.Known():
		f.Detail, f.Fix = "mode off: "+reason, "unset it, or set it to pty, tmux, hooks or off"
	case mode == recorder.ModeOff, reason != "" && err != nil:
		f.Detail = "mode off: " + reason
	case errors.Is(err, control.ErrNoRecorder):
		f.Detail, f.Fix = "no recorder is running here", "open a new terminal, or run: exec $SHELL (zsh 5.8 or bash 4.4, or later)"
	case err != nil:
		f.Detail, f.Fix = err.Error(), "open a new terminal"
	default:
		f.Detail = "mode " + reply.Mode + ", commands and output"
		if reply.Mode == string(recorder.ModeHooks) {
			f.Detail = "mode " + reply.Mode + ", commands without output"
		}
		f.Detail += ": " + reply.Reason
		if reply.Off {
			f.Detail += "; turned off until 'shellmem on'"
		}
		if reply.Problem != "" {
			f.Detail, f.Fix = f.Detail+"; "+reply.Problem, "remove the cause; if the message stays, open a new terminal"
		}
	}
	return f
}

func binary(h *home.Home) health.Finding {
	path, err := exec.LookPath("shellmem")
	if err != nil {
		return health.Finding{Check: "binary", Detail: "shellmem is not on PATH", Fix: "add ~/.local/bin to PATH, or run install.sh again"}
	}
	return health.Finding{Check: "binary", Detail: h.Abbreviate(path)}
}
