#!/bin/sh
# One task of the job array that repl sum slurm submits.
# The arguments are repl's path, the folder, and the shard of array index 0.
export GOMAXPROCS="${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-1}}"
"$1" sum shard "$2" "$(($3 + SLURM_ARRAY_TASK_ID))" && exit
status=$?

# Slurm itself tries again after a lost node, but not after a killed process.
if [ "${SLURM_RESTART_COUNT:-0}" -lt 3 ]; then
	sleep 1 # scancel ends this script too, which must not undo it
	scontrol requeue "${SLURM_ARRAY_JOB_ID}_$SLURM_ARRAY_TASK_ID"
fi
exit "$status"
