#!/bin/sh
# Open MPI's mpirun, or prterun, learns the nodes from the allocation: sbatch slurm-mpirun.sh
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=00:05:00

mpirun ./a.out
