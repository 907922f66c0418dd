#!/usr/bin/env bash
# Runs a doctest program's tests a few at a time on every core, and ends with one line that counts them all.
# usage: run_in_parallel.sh PROGRAM [FILTER]
set -euo pipefail
program=$1
filter=${2:---test-case=*}
logs=$(mktemp -d)
trap 'rm -rf "$logs"' EXIT
count=$("$program" "$filter" --count | sed -n 's/.*filters: //p' | head -n 1)
status=0
# shellcheck disable=SC2016  # the inner shell expands them
seq 1 4 "$count" | xargs -P "${JOBS:-$(nproc)}" -I FIRST \
  sh -c '"$0" "$3" --first=$1 --last=$(($1 + 3)) >"$2/$1" 2>&1 || { cat "$2/$1"; exit 1; }' \
  "$program" FIRST "$logs" "$filter" || status=1
skipped=$(grep -h '^skipped: ' "$logs"/* | sort -u || true)
[[ -z $skipped ]] || echo "$skipped"
passed=$(awk '/^[0-9]+ passed, / { sum += $1 } END { print sum + 0 }' "$logs"/*)
echo "$passed passed, $((count - passed)) failed, $(grep -c . <<<"$skipped" || true) skipped"
((status == 0 && passed == count))
