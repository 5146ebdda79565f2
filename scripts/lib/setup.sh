# shellcheck shell=bash
# What the scripts share: the checkout's path, installing Debian packages, building the tools.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)

# shellcheck disable=SC2034 # the scripts that read this file use it
tool_packages=(gcc libc6-dev make cmake pkg-config libelf-dev libbsd-dev libxxhash-dev uthash-dev
	libjansson-dev libarchive-dev liblzma-dev libzstd-dev)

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
	# apt can wait for dpkg's lock, but not for that of its lists.
	local tries=120 said
	until said=$("${sudo[@]}" env LC_ALL=C apt-get update -qq 2>&1); do
		if [[ $said != *"Could not get lock"* ]] || ((--tries == 0)); then
			say "cannot refresh every package list; trying the old ones"$'\n'"$said"
			break
		fi
		((tries < 119)) || say "waiting for another apt to finish"
		sleep 5
	done
	"${sudo[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq \
		-o DPkg::Lock::Timeout=600 --no-install-recommends "${missing[@]}" >/dev/null
}

# need_version WHAT LEAST FOUND CURE: stops the script unless the version FOUND is LEAST or later.
need_version() {
	printf '%s\n' "$2" "${3:-0}" | sort -C -V && return
	say "this needs $1 $2 or later, and found ${3:-none}; $4"
	exit 1
}

# Stops the script if the compiler or CMake is too old to build the tools.
need_toolchain() {
	local cc macros name=GCC least=16 macro=__GNUC__
	read -ra cc <<<"${CC:-cc}"
	macros=$("${cc[@]}" -dM -E - </dev/null 2>/dev/null) || true
	[[ $macros != *__clang_major__* ]] || name=clang least=22 macro=__clang_major__
	need_version "$name" "$least" "$(sed -n "s/^#define $macro //p" <<<"$macros")" \
		"put a newer one first in PATH as cc, or name it in CC"
	need_version CMake 4.4 "$(cmake --version 2>/dev/null | sed -n 's/^cmake version //p')" \
		"put a newer one first in PATH"
}

# Configures and builds the preset of that name in CMakePresets.json.
build_tools() {
	need_toolchain
	(
		cd "$root" || exit
		cmake --preset "$1" --log-level=WARNING >/dev/null
		cmake --build --preset "$1" -j "$(nproc)" -- --no-print-directory -s >/dev/null
	)
}
