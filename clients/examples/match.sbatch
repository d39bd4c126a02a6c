#!/bin/bash
# One match across a cluster: each task of the array plays one shard, on a bus of its own.
#
#   sbatch --wait --array=1-16 match.sbatch ./new.so ./old.so --games 100000 --seed 1
#   oxoctl merge shard-*.jsonl
#
# The array must run from 1. To play one shard again: SHARDS=16 sbatch --array=7 match.sbatch ...
#SBATCH --job-name=oxod-match
#SBATCH --cpus-per-task=1
set -eu

exec oxoctl --private match "$@" \
  --shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_COUNT}" \
  --output "shard-$SLURM_ARRAY_TASK_ID.jsonl"
