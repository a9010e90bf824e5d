# A column of a matrix has gaps, so Send refuses it.
# ranks: 2
# verdict: crash
# says: ascontiguousarray
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
grid = np.zeros((4, 4))
if comm.rank == 0:
    comm.Send(grid[:, 1], dest=1)  # <- here
else:
    comm.Recv(np.empty(4), source=0)
