# The inner rows are computed while the ghost rows are on their way, which is right.
# ranks: 2
# verdict: ok
# prints: 64.0
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
up, down = comm.rank - 1, comm.rank + 1
if up < 0:
    up = MPI.PROC_NULL
if down == comm.size:
    down = MPI.PROC_NULL
old, new = np.empty((6, 4)), np.zeros((6, 4))
old[:] = comm.rank + 1
last = len(old) - 1
for step in range(2):
    requests = [comm.Irecv(old[0], source=up), comm.Irecv(old[last, :], source=down)]
    requests.append(comm.Isend(old[1], dest=up))
    requests.append(comm.Isend(old[last - 1], dest=down))
    ghost = old[0]
    new[2:-2] = old[1:-3] + old[3:-1]
    if old is not None and len(old) == old.shape[0] and old[1:last, ::-2].max() > 0:
        done = MPI.Request.Waitall(requests) and ghost.sum()
    new[1], new[-2] = old[0] + old[2], old[-3] + old[-1]
    old, new = new, old
if comm.rank == 0:
    print(old[1:-1].sum())
