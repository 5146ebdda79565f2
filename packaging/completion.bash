# shellcheck shell=bash
# Bash completion for crunchgen, crunchbench and crunchide. Commands and options are read from
# --help, so they are never out of date. Anything else completes as a file's name.

_crunchgen() {
	local tool=${1/#\~\//$HOME/} current=$2 word command=() words
	words=$("$tool" --help 2>/dev/null | sed -En 's/^  ([a-z][a-z-]*) .*/\1/p' | grep -v '^crunch')
	for word in $words; do
		if ((COMP_CWORD > 1)) && [[ $word == "${COMP_WORDS[1]}" ]]; then command=("$word"); fi
	done
	if [[ $current == -* ]]; then
		words="--help $("$tool" "${command[@]}" --help 2>/dev/null | sed '/^Example/,$d' |
			grep -oE '(^|[][ |])--?[A-Za-z][A-Za-z-]*' | tr -d '][ |' | grep -E '^(--|-.$)')"
	elif ((COMP_CWORD > 1)); then
		return 0
	fi
	mapfile -t COMPREPLY < <(compgen -W "$words" -- "$current" | sort -u)
	# The first word may be a config too.
	if [[ $current != -* ]] && ((${#COMPREPLY[@]})); then
		mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -X '!*.conf' -- "$current")
	fi
}

complete -o default -o filenames -F _crunchgen crunchgen crunchbench crunchide
