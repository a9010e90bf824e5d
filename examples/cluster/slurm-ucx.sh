#!/bin/sh
# Chooses UCX's transports and network device: sbatch slurm-ucx.sh
# "ucx_info -d" lists those of a node. For InfiniBand, for example:
#     UCX_TLS=self,sm,rc UCX_NET_DEVICES=mlx5_2:1 sbatch slurm-ucx.sh
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=2
#SBATCH --time=00:05:00

# self: a rank to itself. sm: within a node (posix, sysv, cma, knem, xpmem).
# Between nodes: tcp, or InfiniBand's rc, ud or dc.
export UCX_TLS="${UCX_TLS:-self,sm,tcp}"
# An interface for tcp, or device:port for InfiniBand.
export UCX_NET_DEVICES="${UCX_NET_DEVICES:-eth0}"

# srun passes the environment on. With mpirun, add: -x UCX_TLS -x UCX_NET_DEVICES
srun --mpi=pmix ./a.out
