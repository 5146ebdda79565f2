# shellcheck shell=bash
# Debian packages, source and binary, fetched without root and without changing the system's apt state.
# It needs apt and dpkg-dev.

source_cache=${CRUNCH_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/crunchgen}
[[ $source_cache == /* ]] || source_cache=$PWD/$source_cache

# private_apt STATE COMMAND...: runs one of apt's commands on the lists in the folder STATE.
private_apt() {
	local state=$1 command=$2
	shift 2
	"$command" -o Dir::Etc::sourcelist=/dev/null -o Dir::Etc::sourceparts="$state/sources" \
		-o Dir::State::lists="$state/lists" -o Dir::Cache="$state/cache" \
		-o Dir::State::status=/dev/null -o APT::Sandbox::User="$(id -un)" -o Acquire::Retries=2 "$@"
}

# private_sources STATE OPTION...: copies the system's sources through sed with the options, leaving
# out vendors' repositories.
private_sources() {
	local state=$1 list parts file files=() own=()
	shift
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
		sed -E -e '/^\s*deb-src\s/d' "$@" "$file" >"$state/sources/${file##*/}" || return
	done
}

source_apt() {
	private_apt "$source_cache/apt" apt-get -qq "$@"
}

source_update() {
	private_sources "$source_cache/apt" -e 's/^\s*deb\s/deb-src /' -e 's/^Types:.*/Types: deb-src/I' &&
		source_apt update
}

# packages_download ARCHITECTURE NAME...: fetches them into the current folder. If this release has no
# such architecture, as Debian 12 has no riscv64, they come from the stable release.
packages_download() {
	local only=(-qq -o APT::Architecture="$1" -o APT::Architectures="$1" -o Acquire::Languages=none)
	local release suite
	shift
	release=$(sed -n 's/^VERSION_CODENAME=//p' /etc/os-release)
	for suite in "$release" stable; do
		private_sources "$PWD" -e "s/\\b${release:-stable}\\b/${suite:-stable}/g" || return
		private_apt "$PWD" apt-get "${only[@]}" update 2>log
		private_apt "$PWD" apt-get "${only[@]}" download "$@" 2>>log && return
	done
	cat log >&2
	return 1
}

# debian_packages ARCHITECTURE NAME...: prints a folder in which those binary packages are unpacked,
# fetching them the first time. Its /lib is merged with /usr/lib. Treat it as read-only.
debian_packages() {
	local IFS=+ folder deb
	folder=$source_cache/packages/$*
	IFS=$' \t\n'
	if [[ ! -d $folder ]]; then
		if ! command -v apt-get >/dev/null; then
			echo "fetching Debian's packages needs apt-get" >&2
			return 1
		fi
		mkdir -p "$source_cache/packages" || return
		(
			flock 9 || exit
			[[ -d $folder ]] && exit
			rm -rf "$folder.new" && mkdir -p "$folder.new/tree/usr/lib" && cd "$folder.new" &&
				ln -s usr/lib tree/lib && packages_download "$@" || exit
			for deb in *.deb; do
				dpkg-deb --fsys-tarfile "$deb" | tar -x --keep-directory-symlink -C tree || exit
			done
			mv -T tree "$folder" && rm -rf "$folder.new"
		) >&2 9>"$folder.lock" || return
	fi
	printf '%s\n' "$folder"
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
