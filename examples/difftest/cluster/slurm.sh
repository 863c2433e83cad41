#!/usr/bin/env bash
# Submits difftest as a Slurm job array, and a job that merges its reports into FOLDER/report.*.
# Waits for that job, and exits as it does. FOLDER must be on a file system that the nodes share.
#
#   slurm.sh SHARDS FOLDER DIFFTEST-ARGUMENT...
#
# Choose the partition and time limit with SBATCH_PARTITION and SBATCH_TIMELIMIT.
set -euo pipefail
shards=${1:?how many shards?} folder=${2:?which folder for the reports?}
shift 2

mkdir -p "$folder"
rm -f "$folder"/shard-*.json
array=$(
  sbatch --parsable --job-name difftest --array "1-$shards" --output "$folder/shard-%a.log" \
    /dev/stdin "$folder" "$@" <<'JOB'
#!/bin/bash
exec difftest "${@:2}" -j "$SLURM_CPUS_ON_NODE" \
  --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --json "$1/shard-$SLURM_ARRAY_TASK_ID.json"
JOB
)

# `afterany`, because a shard with failures exits 1.
status=0
sbatch --wait --job-name difftest-merge --dependency "afterany:${array%%;*}" \
  --output "$folder/merge.log" /dev/stdin "$folder" <<'JOB' || status=$?
#!/bin/bash
exec difftest merge "$1"/shard-*.json \
  --json "$1/report.json" --junit "$1/report.xml" --html "$1/report.html"
JOB
cat "$folder/merge.log"
exit "$status"
