#!/bin/sh
# Slurm only grants the nodes, and mpirun reaches them over SSH: sbatch slurm-ssh.sh
# That needs SSH between the nodes without a passphrase. Slurm does not start these ranks, so it
# may neither account for them nor clean up after them: prefer slurm-srun.sh where it works.
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=00:05:00

# In an allocation mpirun would start its daemons with srun. Open MPI 4 reads the first
# variable, and Open MPI 5 the second.
export OMPI_MCA_plm=rsh PRTE_MCA_plm=ssh
mpirun ./a.out
