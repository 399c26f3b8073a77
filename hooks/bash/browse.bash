# shellcheck shell=bash
# Ctrl-R opens shellmem's browser, and puts the chosen command on the prompt.
# For another key: bind -x '"\C-g": _shellmem_browse'

_shellmem_browse() {
  local chosen
  chosen=$(command shellmem browse --print -- "${READLINE_LINE-}" </dev/tty) || return 0
  if [[ -n $chosen ]]; then
    READLINE_LINE=$chosen
    # Past the end, whether this bash counts bytes or characters.
    READLINE_POINT=$((${#chosen} * 4))
  fi
}

if [[ $- == *i* ]]; then
  builtin bind -m emacs-standard -x '"\C-r": _shellmem_browse'
  builtin bind -m vi-insert -x '"\C-r": _shellmem_browse'
fi
