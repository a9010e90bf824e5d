#!/bin/sh
# Slurm starts the ranks itself. Build with "mpisim cc program.c", then: sbatch slurm-srun.sh
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=00:05:00

srun --mpi=pmix ./a.out
