# shellcheck shell=bash
# Debian's cloud kernel for x86-64, taken from its package without root and without installing it.
# shellcheck source=scripts/lib/sources.sh
. "$(dirname "${BASH_SOURCE[0]}")/sources.sh"

# Downloads the package into the current folder. The arguments are options for apt.
kernel_download() {
	local package
	package=$(LC_ALL=C apt-cache "$@" depends linux-image-cloud-amd64 |
		sed -n 's/.*Depends: \(linux-image-.*\)/\1/p')
	[[ $package ]] && apt-get -qq "$@" download "$package"
}

kernel_extract() {
	local options=(-o APT::Sandbox::User="$(id -un)")
	# The system's lists may be absent, or so old that the archive has dropped their version.
	if ! kernel_download "${options[@]}" 2>/dev/null; then
		options+=(-o Dir::State::lists="$PWD/lists" -o Dir::Cache="$PWD")
		mkdir -p lists/partial && apt-get -qq "${options[@]}" update
		kernel_download "${options[@]}" || return
	fi
	dpkg-deb --fsys-tarfile ./*.deb | tar -x --wildcards './boot/vmlinuz-*'
}

# Prints the kernel's path: CRUNCH_KERNEL, or else the cached one, fetching it the first time.
debian_kernel() {
	local kernel=${CRUNCH_KERNEL:-$source_cache/vmlinuz} scratch
	if [[ ! ${CRUNCH_KERNEL-} && ! -f $kernel ]]; then
		mkdir -p "$source_cache" && scratch=$(mktemp -d "$source_cache/kernel.XXXXXX") || return
		(cd "$scratch" && kernel_extract && mv boot/vmlinuz-* "$kernel") >&2
		rm -rf "$scratch"
	fi
	if [[ ! -f $kernel ]]; then
		echo "cannot get Debian's cloud kernel; set CRUNCH_KERNEL to a kernel's path" >&2
		return 1
	fi
	printf '%s\n' "$kernel"
}
