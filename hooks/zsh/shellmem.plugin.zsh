# shellmem for zsh 5.8 and later. Source it first in .zshrc; sourcing it again is safe.
# The hooks start no program: they write events to a recorder, which does the thinking.
# It is in parts because each is parsed only when reached, and a new terminal waits for that.

if [[ -n ${_shellmem_dir+set} ]]; then
  _shellmem_seat
  # Under eval, return would leave the user's own file.
  if [[ $ZSH_EVAL_CONTEXT == *file || $ZSH_EVAL_CONTEXT == *filecode ]]; then return 0; fi
fi

if [[ -z ${_shellmem_dir+set} && -o interactive && -z ${ZSH_EXECUTION_STRING+set}${ZSH_SCRIPT-} && ${SHELLMEM_MODE-} != off && -O ${HOME-} ]]; then

# Replaces the subshell that calls it with a recorder, for the terminal on descriptor 3.
# That is inherited where it can be: after su, the terminal's name may not be ours to open.
_shellmem_record() {
  local binary=shellmem
  builtin unsetopt hash_cmds # or every folder on the way is listed
  builtin whence -p shellmem >/dev/null || binary=$HOME/.local/bin/shellmem
  builtin exec command "$binary" record "$1" $$ "${SHELLMEM_MODE-}" <&3 3<&-
}

_shellmem_recorded() {
  [[ -n ${SHELLMEM_TERMINAL-} && -O $SHELLMEM_TERMINAL && $TTY -ef $SHELLMEM_TERMINAL/tty ]]
}

# Runs this same shell again on the recorder's pty, and ends with its status.
# It returns, and this shell carries on, unless the recorder reports that end.
_shellmem_wrap() {
  builtin emulate -L zsh
  builtin setopt no_monitor # so that the recorder stays in the foreground
  local report raw reports
  # Were this the loop's redirection, exit would wait for the recorder to tidy up.
  exec {reports}< <(_shellmem_record wrap 2>/dev/null)
  while IFS= builtin read -ru $reports report; do
    case $report in
      raw) raw=1 ;;
      # Terminals open a new tab in the directory of the process they started.
      /*) builtin cd -q -- $report 2>/dev/null ;;
      <->) builtin trap - EXIT; builtin unset zshexit_functions; builtin unfunction -m zshexit; builtin exit $report ;;
    esac
  done
  exec {reports}<&-
  if [[ -n $raw ]]; then
    command stty sane ixon
    builtin print -u2 '\nshellmem: the recorder stopped; this is a fresh shell'
  fi
}

# Only a shell that is still reading its startup files has nothing to lose by starting again.
if [[ $ZSH_EVAL_CONTEXT == file* && -o rcs && -t 0 && -t 1 && ${${SHELLMEM_MODE:-${TMUX:+tmux}}:-pty} == pty ]] && ! _shellmem_recorded; then
  # Without rcs only the inner shell runs .zlogout and saves the history.
  builtin unsetopt rcs
  _shellmem_wrap 3<&0 || builtin true
  builtin setopt rcs
fi

typeset -g _shellmem_wanted=1

fi

if [[ -n ${_shellmem_wanted-} ]]; then

builtin unset _shellmem_wanted
typeset -g _shellmem_dir= _shellmem_mode= _shellmem_pwd= _shellmem_running= _shellmem_deaf= _shellmem_recheck= _shellmem_backlog=
typeset -gi _shellmem_pid _shellmem_n _shellmem_asked _shellmem_tries _shellmem_events _shellmem_replies _shellmem_tty
typeset -ga _shellmem_setup _shellmem_context

# Finds this terminal's recorder, or starts one beside the shell.
_shellmem_connect() {
  local fd
  [[ -z $_shellmem_dir ]] || for fd in $_shellmem_events $_shellmem_replies $_shellmem_tty; do exec {fd}>&-; done
  _shellmem_dir=
  (( _shellmem_tries++ < 3 )) && builtin zmodload -F zsh/system b:sysopen b:sysread b:syswrite || return
  if ! { _shellmem_recorded && _shellmem_read_info && builtin kill -0 $_shellmem_pid }; then
    # Started from a subshell, so that neither jobs, wait nor $! knows of it.
    local dir=$(if [[ -t 0 ]]; then exec 3<&0; else exec 3<$TTY; fi; _shellmem_record attach &)
    [[ -p $dir/events ]] || { _shellmem_tries=3; return 1 }
    builtin export SHELLMEM_TERMINAL=$dir
    _shellmem_read_info
  fi
  # Read-write, so that a dead recorder raises no SIGPIPE; non-blocking, so that a stopped one stalls nothing.
  builtin sysopen -rw -o nonblock,cloexec -u _shellmem_events $SHELLMEM_TERMINAL/events ||
    { _shellmem_backlog=0 && builtin sysopen -rw -o cloexec -u _shellmem_events $SHELLMEM_TERMINAL/events } || return
  builtin sysopen -rw -o cloexec -u _shellmem_replies $SHELLMEM_TERMINAL/replies &&
    builtin sysopen -w -o cloexec -u _shellmem_tty /dev/tty || return
  _shellmem_dir=$SHELLMEM_TERMINAL _shellmem_pwd= _shellmem_running= _shellmem_deaf= _shellmem_recheck=1
  local -a reply
  _shellmem_exported $_shellmem_setup
  _shellmem_send hello shell=zsh "eol=${(%)${PROMPT_EOL_MARK-%#}}" $reply
}

_shellmem_read_info() {
  # Not with read, which takes a byte at a time.
  [[ -r $SHELLMEM_TERMINAL/info ]] || return
  local -a info=("${(@f)$(<$SHELLMEM_TERMINAL/info)}")
  (( $#info == 3 )) || return
  _shellmem_mode=${info[1]% *} _shellmem_pid=${info[1]#* } _shellmem_setup=(${(s: :)info[2]}) _shellmem_context=(${(s: :)info[3]})
}

# Sets reply to a field for each of the named variables that programs can see.
_shellmem_exported() {
  local name
  for name; do
    [[ ${(tP)name} == *-export* ]] && reply+=("env=$name=${(P)name}")
  done
}

_shellmem_send() {
  local message=$'\0<\0'"$$"$'\0'"${(pj:\0:)@}"$'\0>\0'
  # Zsh 5.8 cannot write without blocking, so it counts what it has sent since the pipe was empty.
  if [[ -n $_shellmem_backlog ]]; then
    builtin sysread -i $_shellmem_events -t 0 -s 0
    (( $? == 4 && (_shellmem_backlog = 0), _shellmem_backlog < 32000 && (_shellmem_backlog += $#message) )) || return
  fi
  builtin syswrite -o $_shellmem_events -- $message
}

# Sends an event and sets REPLY to the answer. A recorder that has missed one
# deadline is not waited for again until it has spoken.
_shellmem_ask() {
  local key=$$.$(( ++_shellmem_asked )) deadline=0.5 chunk
  [[ -z $_shellmem_deaf ]] || deadline=0
  REPLY=
  _shellmem_send "$@" ask=$key || return
  while builtin sysread -i $_shellmem_replies -t $deadline chunk; do
    _shellmem_deaf= deadline=0.5
    [[ $chunk == *"$key "* ]] || continue
    REPLY=${${chunk#*"$key "}%%$'\n'*}
    return 0
  done
  _shellmem_deaf=1
  return 1
}

# Tells the recorder where a command's output starts or ends. In tmux the pane's
# pipe may have passed to another program, which must not get our marks.
_shellmem_mark() {
  local REPLY
  if [[ $_shellmem_mode == tmux ]]; then
    builtin kill -0 $_shellmem_pid || return
    [[ -z $_shellmem_recheck$_shellmem_deaf ]] || _shellmem_ask sync || return
    _shellmem_recheck=
  fi
  [[ -e $_shellmem_dir/marks ]] && builtin syswrite -o $_shellmem_tty -- $'\e]7717;'"${_shellmem_dir##*-};$1$$.$_shellmem_n"$'\a'
}

# Sends the line as typed. Lengths are in bytes, a margin over what a record keeps.
_shellmem_line() {
  builtin setopt local_options no_multibyte
  local -a reply
  _shellmem_exported $_shellmem_context
  _shellmem_send $1 n=$_shellmem_n "cwd=$PWD" "text=${${2[1,72000]}//$'\0'}" "expanded=${${3[1,72000]}//$'\0'}" $reply
}

_shellmem_start() {
  builtin emulate -L zsh
  [[ -n $_shellmem_dir && ${SHELLMEM_MODE-} != off ]] || return 0
  _shellmem_running=1
  (( ++_shellmem_n ))
  if [[ $1 == [[:blank:]]* ]]; then
    _shellmem_line start
  else
    _shellmem_line start "${1:-$3}" "$3"
    _shellmem_mark +
  fi
  [[ $3 != *tmux* ]] || _shellmem_recheck=1
  return 0
}

_shellmem_note() {
  builtin emulate -L zsh
  [[ -z $_shellmem_dir || ${SHELLMEM_MODE-} == off ]] || _shellmem_line note "$1"
  return 0
}

_shellmem_report() {
  builtin emulate -L zsh
  [[ $precmd_functions[1] == _shellmem_precmd && $preexec_functions[-1] == _shellmem_preexec ]] || _shellmem_seat
  if [[ -z $_shellmem_dir ]] || ! builtin kill -0 $_shellmem_pid; then
    # A new recorder would not know that the person had turned this one off.
    [[ ${SHELLMEM_MODE-} != off && ! -e $_shellmem_dir/off ]] && _shellmem_connect || return
  fi
  local REPLY ask
  local -a event=(prompt "cwd=$PWD")
  if [[ -n $_shellmem_running ]]; then
    _shellmem_running=
    _shellmem_mark -
    event+=(status=$1)
    # Reading nothing tells whether lines were typed ahead, and so echoed into the output.
    builtin sysread -t 0 -s 0
    (( $? == 4 )) || event+=(typeahead=1)
    (( $1 == 0 )) || [[ $_shellmem_mode == hooks ]] || ask=1
  fi
  # An instant prompt has the output redirected, and objects to any.
  [[ $PWD == "$_shellmem_pwd" || ! -t 1 ]] || ask=1 _shellmem_pwd=$PWD
  if [[ -z $ask ]]; then
    _shellmem_send $event
  elif _shellmem_ask $event; then
    [[ -z $REPLY ]] || builtin syswrite -o $_shellmem_tty -- ${REPLY//$'\x1f'/$'\n'}
    # The configuration, which the recorder has read by now, can name more variables.
    [[ $_shellmem_asked != 1 || ! -e $_shellmem_dir/revised ]] || _shellmem_read_info
  fi
}

# The hooks themselves. The redirections silence errors, and "set -x" too.
_shellmem_preexec() { { _shellmem_start "$@" } 2>/dev/null }

# A line that is only a comment never reaches preexec.
_shellmem_addhistory() { { [[ $1 != '#'* ]] || _shellmem_note "$1" } 2>/dev/null }

_shellmem_precmd() {
  {
    _shellmem_report $? || builtin true
    # Otherwise "# todo: move old > cfg" is run, and empties cfg.
    builtin setopt interactive_comments
  } 2>/dev/null
}

# First before the prompt and last before the command, so that what other hooks
# print is not taken for output, and an error in one of them cannot skip ours.
_shellmem_seat() {
  builtin emulate -L zsh
  typeset -ga precmd_functions preexec_functions zshaddhistory_functions
  [[ $precmd_functions[1] == _shellmem_precmd ]] ||
    precmd_functions=(_shellmem_precmd ${precmd_functions:#_shellmem_precmd})
  [[ $preexec_functions[-1] == _shellmem_preexec ]] ||
    preexec_functions=(${preexec_functions:#_shellmem_preexec} _shellmem_preexec)
  (( $zshaddhistory_functions[(I)_shellmem_addhistory] )) ||
    zshaddhistory_functions+=(_shellmem_addhistory)
}

_shellmem_seat

fi
