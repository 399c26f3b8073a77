# shellcheck shell=bash
# shellmem for bash 4.4 and later. Source it first in .bashrc; sourcing it again is safe.
# The hooks start no program: they write events to a recorder, which does the thinking.
# It is in parts because each is parsed only when reached, and a new terminal waits for that.

if builtin declare -F _shellmem_seat >/dev/null; then
  _shellmem_seat 0
  # Under eval, return would leave the user's own file.
  if [[ ${BASH_SOURCE[0]-} == */shellmem.bash ]]; then return 0; fi
fi

if ! builtin declare -F _shellmem_seat >/dev/null &&
  [[ $- == *i* && -z ${BASH_EXECUTION_STRING+set} && ${SHELLMEM_MODE-} != off && -t 0 && -O ${HOME-} ]] &&
  ((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 404)); then

# Replaces the subshell that calls it with a recorder.
_shellmem_record() {
  local binary=shellmem
  builtin type -P shellmem >/dev/null || binary=$HOME/.local/bin/shellmem
  builtin exec "$binary" record "$1" $$ "${SHELLMEM_MODE-}" 2>/dev/null
}

_shellmem_recorded() {
  [[ -n ${SHELLMEM_TERMINAL-} && -O $SHELLMEM_TERMINAL && /dev/fd/0 -ef $SHELLMEM_TERMINAL/tty ]]
}

# Runs this same shell again on the recorder's pty, and ends with its status.
# It returns, and this shell carries on, unless the recorder reports that end.
_shellmem_wrap() {
  local report raw=''
  # A read that TMOUT or a trapped signal cuts short is not the recorder's end.
  while IFS='' builtin read -r report || (($? > 128)); do
    case $report in
      raw) raw=1 ;;
      # Terminals open a new tab in the directory of the process they started.
      /*) builtin cd -- "$report" 2>/dev/null || builtin : ;;
      [0-9]*)
        builtin unset HISTFILE 2>/dev/null
        builtin trap - EXIT
        # The inner shell has run .bash_logout; exit would run it again.
        builtin shopt -q login_shell && builtin exec /bin/sh -c "exit $report"
        builtin exit "$report"
        ;;
    esac
  done < <(_shellmem_record wrap <&0)
  if [[ -n $raw ]]; then
    command stty sane ixon
    builtin printf '\nshellmem: the recorder stopped; this is a fresh shell\n' >&2
  fi
}

# Only a shell that is still reading its startup files has nothing to lose by starting again.
if [[ $- != *s* && -t 1 && ( ${SHELLMEM_MODE-} == pty || -z ${SHELLMEM_MODE-}${TMUX-} ) ]] && ! _shellmem_recorded; then
  _shellmem_wrap || builtin :
fi

_shellmem_wanted=1

fi

if [[ -n ${_shellmem_wanted-} ]]; then

builtin unset _shellmem_wanted
_shellmem_dir='' _shellmem_mode='' _shellmem_pwd='' _shellmem_deaf='' _shellmem_aliases='' _shellmem_control='' _shellmem_lent=''
_shellmem_pid=0 _shellmem_n=0 _shellmem_ended=0 _shellmem_asked=0 _shellmem_tries=0 _shellmem_backlog=0
_shellmem_seen=0 _shellmem_line=0 _shellmem_new=0 _shellmem_seated='' _shellmem_blank=''
_shellmem_setup=() _shellmem_context='' _shellmem_typed=() _shellmem_nil=()
# What is still to do before this prompt: 0 nothing, 1 everything, 2 rearranging PROMPT_COMMAND.
_shellmem_due=1 _shellmem_x='' _shellmem_chores=([1]=prompt [2]=seat)
# Before 5.1 PROMPT_COMMAND is no array, and HISTCMD is always 1 in it.
_shellmem_modern=$((BASH_VERSINFO[0] * 100 + BASH_VERSINFO[1] >= 501))

# The three pieces that go into the user's variables. They do nothing in a child
# that inherits those without our functions. A subscript of the empty array
# _shellmem_nil is a way to assign while a prompt expands.
# shellcheck disable=SC2016
{
  # The and-list passes the status on without ending a "set -e" shell.
  _shellmem_head='{ ${_shellmem_dir+_shellmem_prompt} && builtin :; } 2>/dev/null'
  # Notes the history number after other hooks have reloaded it. A loop of no
  # turns is invisible to DEBUG traps, some of which must be the last to run.
  _shellmem_tail='HISTCMD-1'
  ((_shellmem_modern)) || _shellmem_tail='$(_shellmem_count)'
  _shellmem_tail='{ for _shellmem_x in ${_shellmem_dir+${_shellmem_chores[_shellmem_seen='$_shellmem_tail',_shellmem_x=_shellmem_due,_shellmem_due=1,_shellmem_x]-}}; do _shellmem_mend && builtin :; done; } 2>/dev/null'
  # The one subshell that a command costs. Bash 4.4 counts the line to come.
  _shellmem_ps0='${_shellmem_dir+${_shellmem_nil[_shellmem_new=\!-(BASH_VERSINFO<5)-_shellmem_seen,_shellmem_seen+=_shellmem_new,_shellmem_n++,_shellmem_due=1]-}'
  _shellmem_ps0+='${_shellmem_blank/x/${_shellmem_typed[_shellmem_n]:=$({ _shellmem_start; } 2>/dev/null)}}}'
}

# Finds this terminal's recorder, or starts one beside the shell.
_shellmem_connect() {
  _shellmem_dir=''
  ((_shellmem_tries++ < 3)) || return
  if ! { _shellmem_recorded && _shellmem_read_info && builtin kill -0 "$_shellmem_pid"; }; then
    local dir
    # Started from a subshell, so that neither jobs, wait nor $! knows of it.
    dir=$(_shellmem_record attach <&0 &)
    [[ -p $dir/events ]] || { _shellmem_tries=3; return 1; }
    builtin export SHELLMEM_TERMINAL=$dir
    _shellmem_read_info
  fi
  _shellmem_dir=$SHELLMEM_TERMINAL _shellmem_token=${SHELLMEM_TERMINAL##*-} # once: bash matches patterns slowly
  _shellmem_pwd='' _shellmem_deaf='' _shellmem_aliases='' _shellmem_ended=$_shellmem_n
  local -a fields=()
  _shellmem_exported "${_shellmem_setup[@]}"
  _shellmem_send hello shell=bash "${fields[@]}"
}

_shellmem_read_info() {
  local name
  local -a names
  {
    builtin read -r _shellmem_mode _shellmem_pid && builtin read -ra _shellmem_setup && builtin read -ra names
  } <"$SHELLMEM_TERMINAL/info" || return
  # This expands to the names of those that are set, which spares each command a loop over all.
  _shellmem_context=''
  for name in "${names[@]}"; do _shellmem_context+="\${$name+$name }"; done
}

# Adds to fields each of the named variables that programs can see.
_shellmem_exported() {
  local name
  for name; do
    [[ -v $name && ${!name@a} == *x* ]] && fields+=("env=$name=${!name}")
  done
}

# Bash can neither write without blocking nor hide a descriptor from children,
# so the pipe is opened for each event, and never let fill. Opening it
# read-write needs no reader, but would make a plain file if it were gone.
_shellmem_room() {
  [[ -p $_shellmem_dir/events ]] || return
  [[ $_shellmem_mode == pty ]] && return # a stopped relay has stopped the terminal anyway
  builtin read -rt 0 <>"$_shellmem_dir/events" || _shellmem_backlog=0
  ((_shellmem_backlog < 32000))
}

_shellmem_send() {
  _shellmem_room || return
  local all="$*"
  ((_shellmem_backlog += ${#all} + 500))
  builtin printf '%s\0' '' '<' $$ "$@" '>' 1<>"$_shellmem_dir/events"
}

# Sends an event and sets answer. A recorder that has missed one deadline is
# not waited for again until it has spoken.
_shellmem_ask() {
  local key=$BASHPID.$((++_shellmem_asked))
  [[ -p $_shellmem_dir/replies ]] || return
  {
    [[ -n $_shellmem_deaf ]] && builtin read -rt 0 && _shellmem_deaf=''
    _shellmem_send "$@" "ask=$key" && [[ -z $_shellmem_deaf ]] || return
    while IFS='' builtin read -rt 0.5 answer; do
      [[ $answer == "$key "* ]] && answer=${answer#* } && return
    done
  } <>"$_shellmem_dir/replies"
  _shellmem_deaf=1
  return 1
}

# Tells the recorder where the output of command $2 starts (+) or ends (-).
_shellmem_mark() {
  [[ $_shellmem_mode != tmux ]] || _shellmem_piped "$@" || return
  [[ -e $_shellmem_dir/marks ]] && builtin printf '\e]7717;%s;%s\a' "$_shellmem_token" "$1$$.$2" >/dev/tty
}

# The pane's pipe may have passed to another program, which must not get our marks.
_shellmem_piped() {
  local answer
  # Only the shell itself can note that a silent recorder has spoken again.
  builtin kill -0 "$_shellmem_pid" && [[ -z $_shellmem_deaf || $BASHPID == "$$" ]] || return
  [[ $1$2 != +1 && -z $_shellmem_deaf && ${_shellmem_typed[$2]-} != *tmux* ]] || _shellmem_ask sync
}

# Prints the number of the last history entry.
_shellmem_count() {
  local last
  last=$(HISTTIMEFORMAT='' builtin history 1)
  [[ $last =~ [0-9]+ ]]
  builtin echo "${BASH_REMATCH[0]-0}"
}

# Sends the entries that the last lines added to the history, which is the only
# place where bash has a whole line. A line that it kept out stays out. Prints
# the last two entries for _shellmem_tidy. Always runs in a subshell.
_shellmem_entries() {
  local -a fields=()
  [[ -o history && ${SHELLMEM_MODE-} != off ]] && ((_shellmem_new > 0)) || _shellmem_new=0
  _shellmem_room || return
  # shellcheck disable=SC2086 # a list of names
  _shellmem_exported ${_shellmem_context@P}
  {
    builtin printf '\0%s' '<' $$ "$@" "cwd=$PWD" "${fields[@]}" history=
    ((_shellmem_new)) && HISTTIMEFORMAT=$'\x1f' builtin history "$_shellmem_new"
    builtin printf '\0>\0'
  } 1<>"$_shellmem_dir/events"
  ((_shellmem_new)) && HISTTIMEFORMAT=$'\x1f' builtin history 2
}

_shellmem_start() {
  local status=$? IFS=$' \t\n'
  [[ $- != *[euxET]* ]] || { builtin set +eux; builtin trap - DEBUG ERR RETURN; }
  [[ -n $_shellmem_dir ]] || return
  # Pasted commands follow each other with no prompt between.
  ((_shellmem_n - 1 == _shellmem_ended)) || _shellmem_mark - $((_shellmem_n - 1))
  _shellmem_entries start "n=$_shellmem_n" "status=$status" && _shellmem_mark + "$_shellmem_n"
}

# Under ignoreboth a repeat and a hidden line look the same: no new entry. So
# bash reads the line with ignorespace alone, and _shellmem_tidy does the rest.
_shellmem_borrow() {
  _shellmem_control=${HISTCONTROL-} _shellmem_lent=${HISTCONTROL-}
  [[ $_shellmem_control == *dups* || $_shellmem_control == *ignoreboth* ]] && [[ ${HISTCONTROL@a} != *r* ]] || return
  HISTCONTROL=''
  [[ $_shellmem_control == *ignorespace* || $_shellmem_control == *ignoreboth* ]] && HISTCONTROL=ignorespace
  _shellmem_lent=$HISTCONTROL
}

# Removes the repeats that the user's own HISTCONTROL would have kept out.
_shellmem_tidy() {
  local IFS=$'\x1f' n number text twice last=1 globbing=${-//[^f]/}
  local -a parts
  builtin set -f
  for ((n = _shellmem_n + 1; n > _shellmem_ended; n--)); do
    # shellcheck disable=SC2206 # patterns take seconds on a long line; splitting does not
    parts=(${_shellmem_typed[n]-})
    ((${#parts[@]} == 3)) || continue
    number=$((${parts[0]//[^0-9]/} + 1)) text=${parts[2]}
    builtin printf -v twice '%s\n%5d  ' "$text" "$number"
    if [[ ${parts[1]} == "$twice" && $_shellmem_control == *ignore[db]* ]]; then
      # Deleting an entry that "history -a" has written would make it skip a later one.
      [[ -n $(builtin history -a /dev/stdout) ]] && builtin history -d "$number"
    elif [[ $_shellmem_control == *erasedups* ]] && ((last && number == $1)); then
      builtin history -d "$number" && HISTCONTROL=erasedups builtin history -s -- "$text"
    fi
    last=0
  done
  [[ -n $globbing ]] || builtin set +f
}

# Bash copies a function's whole body at each call, so what is seldom needed stands apart.
_shellmem_report() {
  local -a event=(prompt "cwd=$PWD")
  local ask='' count=$((HISTCMD - 1)) lines=$((BASH_LINENO[-1] - _shellmem_line)) typed="${_shellmem_typed[*]}"
  _shellmem_line=${BASH_LINENO[-1]}
  [[ -n $_shellmem_dir ]] && builtin kill -0 "$_shellmem_pid" || _shellmem_reconnect || return
  if ((_shellmem_n > _shellmem_ended)); then
    _shellmem_mark - "$_shellmem_n"
    event+=("status=$1")
    # Lines typed ahead were echoed into the output.
    builtin read -rt 0 && event+=(typeahead=1)
    ((_shellmem_backlog += ${#typed}, $1 == 0)) || [[ $_shellmem_mode == hooks ]] || ask=1
  fi
  ((_shellmem_modern)) || count=$(_shellmem_count)
  ((count > _shellmem_seen)) && _shellmem_comments
  # Bash keeps a repeat that took several lines.
  [[ $_shellmem_control == "$_shellmem_lent" ]] || ((lines > ${#_shellmem_typed[@]})) || _shellmem_tidy "$count"
  [[ ${BASH_ALIASES[*]} == "$_shellmem_aliases" ]] || _shellmem_list_aliases
  [[ $PWD == "$_shellmem_pwd" ]] || ask=1 _shellmem_pwd=$PWD
  if [[ -z $ask ]]; then _shellmem_send "${event[@]}"; else _shellmem_consult; fi
}

_shellmem_reconnect() {
  _shellmem_tidy -1
  lines=0
  # A new recorder would not know that the person had turned this one off.
  [[ ${SHELLMEM_MODE-} != off && ! -e $_shellmem_dir/off ]] && _shellmem_connect
}

# A comment adds to the history without reaching PS0. So does "history -r", but not a line for each entry.
_shellmem_comments() {
  _shellmem_new=$((count - _shellmem_seen))
  ((_shellmem_new <= lines - (_shellmem_n - _shellmem_ended))) || return
  _shellmem_typed[_shellmem_n + 1]=$(_shellmem_entries note)
  ((_shellmem_backlog += ${#_shellmem_typed[-1]}))
}

_shellmem_list_aliases() {
  local name
  _shellmem_aliases=${BASH_ALIASES[*]}
  for name in "${!BASH_ALIASES[@]}"; do event+=("alias=$name=${BASH_ALIASES[$name]}"); done
  event+=(alias=)
}

# Sends the event, and prints the greeting or hint that comes back.
_shellmem_consult() {
  local answer
  _shellmem_ask "${event[@]}" || return
  [[ -z $answer ]] || builtin printf %s "${answer//$'\x1f'/$'\n'}" >/dev/tty
  # The configuration, which the recorder has read by now, can name more variables.
  [[ $_shellmem_asked != 1 || ! -e $_shellmem_dir/revised ]] || _shellmem_read_info
}

_shellmem_prompt() {
  # "local -" would be simpler, but before 5.1 it can turn history on for the hooks that follow.
  local status=$? IFS=$' \t\n' options=${-//[^aeu]/}
  # A prompt tool that has taken over PROMPT_COMMAND may call this a second time.
  ((_shellmem_due == 1)) || return "$status"
  [[ -z $options ]] || builtin set "+$options"
  _shellmem_due=0
  _shellmem_report "$status" || builtin :
  _shellmem_typed=() _shellmem_ended=$_shellmem_n
  [[ -z $_shellmem_dir || ${HISTCONTROL-} == "$_shellmem_lent" ]] || _shellmem_borrow || builtin :
  [[ -o interactive-comments ]] || builtin shopt -s interactive_comments
  if [[ ${PROMPT_COMMAND[*]-}${PS0-} != "$_shellmem_seated" ]]; then
    # Hooks may edit PROMPT_COMMAND as they run, so it is best arranged after them.
    # A DEBUG trap would take that for a command; printing one to no output fails.
    if builtin trap -p DEBUG >&-; then
      _shellmem_due=2
    elif ((_shellmem_n > 0)); then
      _shellmem_seat "$_shellmem_modern"
    fi
  fi
  [[ -z $options ]] || builtin set "-$options"
  return "$status"
}
builtin declare -ft _shellmem_prompt # or it would not see the DEBUG trap

# Runs after the other hooks, if one has pushed ours out or aside.
_shellmem_mend() {
  local status=$?
  if [[ $_shellmem_x == prompt ]]; then
    _shellmem_status "$status" || _shellmem_prompt || builtin :
    _shellmem_prompt || builtin :
    _shellmem_due=1 _shellmem_seen=$(_shellmem_count)
  fi
  _shellmem_seat "$_shellmem_modern"
  return "$status"
}

_shellmem_status() { return "$1"; }

# Puts our hooks around the user's. With $1 the first gets an element of its
# own, so that theirs still see PIPESTATUS; without, theirs stay in element 0,
# where the rest of a startup file expects to find them.
_shellmem_seat() {
  local IFS=$' \t\n' hook ours
  local -a hooks=()
  [[ ${PROMPT_COMMAND+${PROMPT_COMMAND@a}}${PS0+${PS0@a}} != *r* ]] || return 0
  for hook in "${PROMPT_COMMAND[@]}"; do
    for ours in "$_shellmem_head" "$_shellmem_tail"; do
      hook=${hook//"$ours"[$'\n;']/} hook=${hook//"$ours ;"/}
      hook=${hook%[$'\n;']"$ours"} hook=${hook%"; $ours"}
      [[ $hook == "$ours" ]] && hook=''
    done
    [[ -n $hook ]] && hooks+=("$hook")
  done
  if [[ -n ${bash_preexec_imported-}${__bp_imported-} ]]; then
    # bash-preexec takes anything else at the front for a command that was typed.
    [[ " ${precmd_functions[*]-} " == *' _shellmem_prompt '* ]] || precmd_functions=(_shellmem_prompt "${precmd_functions[@]}")
  elif (($1)); then
    hooks=("$_shellmem_head" "${hooks[@]}")
  else
    hooks[0]=$_shellmem_head${hooks[0]:+$'\n'}${hooks[0]-}
  fi
  if ((_shellmem_modern)); then
    PROMPT_COMMAND=("${hooks[@]}" "$_shellmem_tail")
  else
    # shellcheck disable=SC2178 # these versions run element 0 only
    PROMPT_COMMAND=${hooks[0]-:}$'\n'$_shellmem_tail
  fi
  PS0=${PS0+${PS0//"$_shellmem_ps0"/}}
  builtin shopt -q promptvars && PS0+=$_shellmem_ps0
  _shellmem_seated=''
  (($1 == _shellmem_modern)) && _shellmem_seated=${PROMPT_COMMAND[*]}$PS0
  return 0
}

_shellmem_seat 0

fi
