# shellcheck shell=sh
# The profile's training: a package's configure run, then chores like those of boot scripts.
# It has nothing to do with the exec mix. Usage: sh train.sh CONFIGURE, in an empty folder.
set -e
sh "$1" >configure.out

mkdir -p run/lock etc
date >run/started
uname -a >etc/issue
chmod 644 etc/issue
ln -sf ../etc/issue run/issue
readlink -f run/issue
cp Makefile etc/copy && mv etc/copy etc/kept
touch run/lock/boot
stat -c %s etc/kept
awk '$3 == "proc" { print $2 }' /proc/mounts
cut -d ' ' -f 3 /proc/mounts | sort | uniq | head -n 5 | tr '\n' ' '
tail -n 1 config.log
find . -name '*.h' -print0 | xargs -0 basename -a
tar -cf - etc | gzip >etc.tar.gz
id -u
sleep 0
rm -r run etc
