import sys

import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank, size = comm.Get_rank(), comm.Get_size()
left, right = (rank - 1) % size, (rank + 1) % size
length = int(sys.argv[1])

mine = np.arange(length) * (rank + 2) % 1000
theirs = np.zeros(length, dtype=mine.dtype)

comm.Sendrecv(mine, dest=right, recvbuf=theirs, source=left)
distance = int(np.abs(mine - theirs).sum())
print(f"rank {rank} is {distance} away from rank {left}")

total = comm.reduce(distance, op=MPI.SUM, root=0)
if rank == 0:
    print(f"all the way round it is {total}")
