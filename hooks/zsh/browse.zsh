# Ctrl-R opens shellmem's browser, and puts the chosen command on the prompt.
# For another key: bindkey '^G' shellmem-browse

_shellmem_browse() {
  builtin emulate -L zsh
  local chosen
  chosen=$(command shellmem browse --print -- "$BUFFER" </dev/tty)
  if [[ -n $chosen ]]; then
    BUFFER=$chosen
    CURSOR=$#BUFFER
  fi
  builtin zle reset-prompt
}

if [[ -o zle ]]; then
  builtin zle -N shellmem-browse _shellmem_browse
  builtin bindkey -M emacs '^R' shellmem-browse
  builtin bindkey -M viins '^R' shellmem-browse
fi
