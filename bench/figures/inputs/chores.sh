#!/bin/sh
# File chores with pipelines, as a repair or a maintenance job has them. Nothing is tuned to this.
set -e
rm -rf chores
mkdir chores
cd chores
for number in $(seq 1 20); do
	folder=host$number/log
	mkdir -p "$folder"
	seq 1 40 | sed "s/^/host$number event /" >"$folder/messages"
	cp "$folder/messages" "$folder/messages.1"
	gzip "$folder/messages.1"
	chmod 640 "$folder/messages"
	ln -s log/messages "host$number/latest"
	# shellcheck disable=SC2126 # people do write this pipeline
	count=$(grep 'event 1' "$folder/messages" | wc -l)
	last=$(tail -n 1 "host$number/latest" | cut -d ' ' -f 3)
	echo "$(basename "$(dirname "$folder")") $count $last $(stat -c %s "$folder/messages")" >>summary
	awk '{ sum += $3 } END { print sum }' "$folder/messages" >"host$number/sum"
	mv "host$number/sum" "host$number/total"
	touch "host$number/done"
done
sort -k 2 summary | uniq | head -n 5 | tr '[:lower:]' '[:upper:]' >top
find . -name total -print0 | xargs -0 cat | md5sum >digest
tar -cf ../chores.tar .
du -s . >/dev/null
cd ..
rm -r chores chores.tar
