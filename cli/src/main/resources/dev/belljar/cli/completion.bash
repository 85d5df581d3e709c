# Completes belljar's commands and options in bash, and in zsh after bashcompinit.
_belljar() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=
  if ((COMP_CWORD == 1)); then
    choices="run test batch serve daemon inspect jcmd completion --help --version"
  elif [[ $word == -* ]]; then
    choices=$("${COMP_WORDS[0]}" "${COMP_WORDS[1]}" --help 2>/dev/null |
      grep -oE -- ' (--[a-z-]+=?|-XX:\+?[A-Za-z]+=?|-X(mx|ms|mn|ss|int|comp)|-[a-z]+)' | sort -u)
  fi
  COMPREPLY=($(compgen -W "$choices" -- "$word"))
  [[ ${COMPREPLY[0]:-} != *= ]] || compopt -o nospace 2>/dev/null || true
}
complete -o default -F _belljar belljar
