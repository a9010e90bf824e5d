#!/bin/sh
# The ranks are placed by a host file, with a line for each: sbatch slurm-hostfile.sh
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=00:05:00

hosts=hosts.$SLURM_JOB_ID
trap 'rm -f "$hosts"' EXIT
srun hostname | sort >"$hosts"
mpisim run --real -n "$(wc -l <"$hosts")" --hostfile "$hosts" -maxtime 4 ./a.out
