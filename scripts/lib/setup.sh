# shellcheck shell=bash
# What the scripts share: the checkout's path, installing Debian packages, building the tools.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# shellcheck disable=SC2034 # the scripts that read this file use it
tool_packages=(gcc libc6-dev make cmake pkg-config libelf-dev libbsd-dev libxxhash-dev uthash-dev
	libjansson-dev libarchive-dev liblzma-dev libgsl-dev)

say() {
	printf '%s: %s\n' "${0##*/}" "$*" >&2
}

# Installs those of the named packages that are missing, saying which.
need_packages() {
	local package missing=() sudo=()
	if ! command -v dpkg-query >/dev/null; then
		say "this is not Debian, so install the equivalents of these yourself: $*"
		return 0
	fi
	for package in "$@"; do
		[[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed* ]] ||
			missing+=("$package")
	done
	((${#missing[@]})) || return 0
	say "installing ${missing[*]}"
	((EUID == 0)) || sudo=(sudo)
	"${sudo[@]}" apt-get update -qq || say "cannot refresh every package list; trying the old ones"
	"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive \
		apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Configures FOLDER with the CMake options that follow, and builds it.
build_tools() {
	local folder=$1
	shift
	cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >/dev/null
	cmake --build "$folder" -j "$(nproc)" -- --no-print-directory -s >/dev/null
}
