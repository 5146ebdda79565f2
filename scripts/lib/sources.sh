# shellcheck shell=bash
# Debian source packages, fetched without root and without changing the system's apt state.
# It needs apt and dpkg-dev.

source_cache=${CRUNCH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/crunchgen}
[[ $source_cache == /* ]] || source_cache=$PWD/$source_cache

# Runs apt-get on the private list of sources.
source_apt() {
	local state=$source_cache/apt
	apt-get -qq -o Dir::Etc::sourcelist=/dev/null -o Dir::Etc::sourceparts="$state/sources" \
		-o Dir::State::lists="$state/lists" -o Dir::Cache="$state/cache" \
		-o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=2 "$@"
}

# Rewrites the system's sources as deb-src, leaving out vendors' repositories, and reads them.
source_update() {
	local state=$source_cache/apt list parts file files=() own=()
	eval "$(apt-config shell list Dir::Etc::sourcelist/f parts Dir::Etc::sourceparts/d)"
	for file in "$list" "$parts"/*.list "$parts"/*.sources; do
		[[ -s $file ]] || continue
		files+=("$file")
		if grep -qiE '^[^#]*(debian|ubuntu)' "$file"; then own+=("$file"); fi
	done
	((${#own[@]} == 0)) || files=("${own[@]}")
	rm -rf "$state/sources"
	mkdir -p "$state/sources" "$state/lists/partial" "$state/cache" || return
	for file in "${files[@]}"; do
		sed -E -e '/^\s*deb-src\s/d' -e 's/^\s*deb\s/deb-src /' -e 's/^Types:.*/Types: deb-src/I' \
			"$file" >"$state/sources/${file##*/}" || return
	done
	source_apt update
}

source_download() {
	local name=$1 scratch=$source_cache/download
	rm -rf "$scratch" && mkdir -p "$scratch" && cd "$scratch" || return
	# The lists may be absent, or so old that the archive has dropped their version.
	if ! source_apt source --download-only --only-source "$name" >/dev/null 2>&1; then
		source_update || true
		source_apt source --download-only --only-source "$name" >/dev/null || return
	fi
	if ! dpkg-source --no-copy -x ./*.dsc tree >log 2>&1; then
		cat log
		return 1
	fi
	mv -T tree "$source_cache/src/$name" && rm -rf "$scratch"
}

# Prints the folder of the source package NAME, unpacked and patched, fetching it the first time.
# The folder is shared: treat it as read-only.
debian_source() {
	local name=$1 folder=$source_cache/src/$1
	if [[ ! $name =~ ^[a-z0-9][a-z0-9.+-]*$ ]]; then
		echo "'$name' is not the name of a Debian source package" >&2
		return 1
	fi
	if [[ ! -d $folder ]]; then
		if ! command -v apt-get >/dev/null || ! command -v dpkg-source >/dev/null; then
			echo "fetching the source of $name needs apt-get and dpkg-source (dpkg-dev)" >&2
			return 1
		fi
		mkdir -p "$source_cache/src" || return
		(
			flock 9 || exit
			[[ -d $folder ]] && exit
			echo "fetching the source of $name"
			source_download "$name"
		) >&2 9>"$source_cache/lock" || return
	fi
	printf '%s\n' "$folder"
}
