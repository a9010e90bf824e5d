import sys

import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank, size = comm.Get_rank(), comm.Get_size()
left, right = (rank - 1) % size, (rank + 1) % size
length = int(sys.argv[1])

mine = np.arange(length) * (rank + 2) % 1000
theirs = np.zeros(length)

# TODO: send mine to the right, and receive theirs from the left.
distance = int(np.abs(mine - theirs).sum())
print(f"rank {rank} is {distance} away from rank {left}")

# TODO: add up the distances of all ranks on rank 0.
total = distance
if rank == 0:
    print(f"all the way round it is {total}")
