# Bash completion for sprout and difftest. It reads their --help, so it knows whatever they do.
# shellcheck shell=bash

# One on each line. A verb of difftest may have two words.
_sprout_verbs() {
  "$1" --help | sed -nE '/^Commands:/,/^$/s/^  ([a-z]+( [a-z]+)?)  .*/\1/p'
}

_sprout_complete() {
  local program=${COMP_WORDS[0]} word=${COMP_WORDS[COMP_CWORD]} typed verb choices=''
  local -a chosen=()
  typed="${COMP_WORDS[*]:1:COMP_CWORD-1}"
  typed=${typed:+$typed }
  while read -r verb; do
    if [[ $typed == "$verb "* ]]; then
      read -ra chosen <<<"$verb"
    elif [[ $verb == "$typed"* ]]; then
      verb=${verb#"$typed"}
      choices+=" ${verb%% *}"
    fi
  done < <(_sprout_verbs "$program")
  if [[ $word == -* && $typed != *' -- '* ]]; then
    choices=$("$program" "${chosen[@]}" --help | sed -nE 's/^  (-. \[ )?(--?[a-zA-Z][a-z-]*).*/\2/p')
  fi
  # With no match, the shell goes on to file names.
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}

complete -o default -F _sprout_complete sprout difftest
