#!/bin/sh
# mpisim reads the nodes from PBS_NODEFILE: qsub pbs.sh
#PBS -l nodes=2:ppn=2
#PBS -l walltime=00:05:00
#PBS -V

cd "$PBS_O_WORKDIR" || exit
mpisim run --real -n "$(wc -l <"$PBS_NODEFILE")" -maxtime 4 ./a.out
