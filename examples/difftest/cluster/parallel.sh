#!/usr/bin/env bash
# Runs difftest as shards under GNU parallel, and merges their reports into FOLDER/report.*.
#
#   parallel.sh SHARDS FOLDER DIFFTEST-ARGUMENT...
#
# For machines that share a file system, set PARALLEL='--sshlogin a,b --workdir .'.
set -euo pipefail
shards=${1:?how many shards?} folder=${2:?which folder for the reports?}
shift 2

mkdir -p "$folder"
rm -f "$folder"/shard-*.json
# A shard with failures is not an error yet. One that left no report is, and `merge` says so.
seq "$shards" |
  parallel --quote difftest "$@" -j 1 --shard "{}/$shards" --json "$folder/shard-{}.json" \
    >"$folder/shards.log" || true
difftest merge "$folder"/shard-*.json \
  --json "$folder/report.json" --junit "$folder/report.xml" --html "$folder/report.html"
