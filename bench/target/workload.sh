# shellcheck shell=sh
# The shipped workloads: sh workload.sh PRESET PHASE ARGUMENT, in an empty folder.
# The system's shell runs "set-up" once and "reset" before each run; each build's shell runs "run".
set -e

case $1.$2 in
cc.set-up)
	cp "${0%/*}/null.c" .
	;;
cc.run)
	i=0
	while [ "$i" -lt "$3" ]; do
		cc -c null.c
		rm -f null.o
		i=$((i + 1))
	done
	;;
configure.set-up | make.set-up)
	# A copy, since configure and make may write to the source.
	cp -Rp "$3/." source
	chmod -R u+w source
	[ -f source/configure ] || (cd source && AUTOPOINT=true autoreconf -fi)
	mkdir build
	[ "$1" = configure ] || (cd build && ../source/configure && make)
	;;
configure.reset)
	rm -rf build
	mkdir build
	;;
configure.run)
	cd build
	exec "${CONFIG_SHELL:-sh}" ../source/configure
	;;
make.reset)
	cd build
	make clean
	;;
make.run)
	cd build
	exec make
	;;
esac
