# shellcheck shell=bash
# The multicall binaries that ours is measured beside. Each function prints the path of one, making
# it the first time. They are kept beside the cached sources.

# shellcheck source=scripts/lib/sources.sh
. "$(dirname "${BASH_SOURCE[0]}")/sources.sh"

# shellcheck disable=SC2034 # for the scripts that source this one
peer_packages=(musl-tools linux-libc-dev dpkg-dev bzip2 make)

# peer_cached KEY FILE COMMAND...: runs the command in an empty folder, where it must leave FILE.
peer_cached() {
	local folder=$source_cache/peers/$1 file=$2
	shift 2
	if [[ ! -x $folder/$file ]]; then
		mkdir -p "$folder" || return
		(
			flock 9 || exit
			[[ -x $folder/$file ]] && exit
			echo "making the peer ${folder##*/}"
			rm -rf "$folder/build" && mkdir "$folder/build" && cd "$folder/build" || exit
			unset CC CFLAGS LDFLAGS MAKEFLAGS
			if ! "$@" >"$folder/log" 2>&1 </dev/null; then
				tail -n 20 "$folder/log"
				echo "cannot make ${folder##*/}; the whole log is $folder/log"
				exit 1
			fi
			mv -f "$file" "$folder/$file" && rm -rf "$folder/build"
		) >&2 9>"$folder/lock" || return
	fi
	printf '%s\n' "$folder/$file"
}

# Writes ./cc, which is musl-gcc with the kernel's headers in view.
peer_compiler() {
	mkdir kernel-headers &&
		ln -s /usr/include/linux /usr/include/asm-generic /usr/include/mtd \
			"/usr/include/$(gcc -print-multiarch)/asm" kernel-headers/ || return
	# shellcheck disable=SC2016 # the script expands them
	printf '#!/bin/sh\nexec musl-gcc -idirafter "${0%%/*}/kernel-headers" "$@"\n' >cc
	chmod +x cc
}

peer_make_busybox() {
	local source applet option
	source=$(debian_source busybox) && cp -a "$source/." . && peer_compiler || return
	make defconfig || return
	# With a list, the other applets go and the features of those named stay as defconfig has them.
	if (($#)); then
		local wanted=" $* " keep=(BUSYBOX) drop=()
		while read -r option applet; do
			if [[ $wanted == *" $applet "* ]]; then keep+=("$option"); else drop+=("$option"); fi
		done < <(grep -rhoE '^//applet: *(IF_\w+\( *)+APPLET\w*\( *[^, ]+' --include='*.c' . |
			sed -E 's/^[^_]*_(\w+)\(.*\( */\1 /')
		for option in "${drop[@]}"; do
			[[ " ${keep[*]} " == *" $option "* ]] ||
				printf 's/^CONFIG_%s=y/# CONFIG_%s is not set/\n' "$option" "$option"
		done >drop.sed
		sed -i -f drop.sed .config
		[[ $wanted == *" sh "* ]] || sed -i 's/^# CONFIG_SH_IS_NONE .*/CONFIG_SH_IS_NONE=y/' .config
		[[ $wanted == *" "@(sh|ash|hush)" "* ]] ||
			sed -i -E 's/^(CONFIG_SHELL_(ASH|HUSH))=y/# \1 is not set/' .config
	fi
	sed -i -E "s/^# (CONFIG_(STATIC${busybox_features:+|$busybox_features})) is not set/\\1=y/" .config
	{ yes '' || true; } | make oldconfig && make -j "$(nproc)" CC="$PWD/cc" busybox
}

peer_make_toybox() {
	local source
	source=$(debian_source toybox) && cp -a "$source/." . && peer_compiler || return
	export CC=$PWD/cc HOSTCC=gcc LDFLAGS=-static
	make defconfig || return
	# Debian's musl has no crypt(), which these four need.
	sed -i -E 's/^(CONFIG_(PASSWD|SU|LOGIN|MKPASSWD))=y/# \1 is not set/' .config
	make
}

peer_fetch_busybox_static() {
	# apt's lists may be absent or stale, and only root could refresh the system's.
	if [[ $(dpkg-query -W -f '${db:Status-Status}' busybox-static) == installed ]]; then
		cp "$(dpkg-query -L busybox-static | grep 'bin/busybox$')" busybox
	else
		apt-get download busybox-static && dpkg-deb -x busybox-static_*.deb tree &&
			cp "$(find tree -type f -path '*/bin/busybox')" busybox
	fi
}

# Debian's BusyBox source, static on musl: defconfig, or defconfig with only the named applets.
# shellcheck disable=SC2120 # the list is optional
peer_busybox() {
	local key=busybox-musl
	((!$#)) || key+=-$(printf '%s\n' "$@" | LC_ALL=C sort -u | cksum | cut -d ' ' -f 1)
	peer_cached "$key" busybox peer_make_busybox "$@"
}

# The same with every applet, and a shell that runs them without an exec, or even a fork.
peer_busybox_standalone() {
	local busybox_features='FEATURE_PREFER_APPLETS|FEATURE_SH_STANDALONE|FEATURE_SH_NOFORK'
	peer_cached busybox-standalone busybox peer_make_busybox
}

# Debian's toybox source, defconfig, static on musl.
peer_toybox() {
	peer_cached toybox-musl toybox peer_make_toybox
}

# The binary of Debian's busybox-static package, which is on glibc.
peer_debian_busybox() {
	peer_cached busybox-static busybox peer_fetch_busybox_static
}
