# An array from numpy.empty is added to, and then reduced.
# ranks: 2
# verdict: uninitialized
# says: a part of mine is used
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
mine = np.empty(4)  # <- here
total = np.empty(4)
mine[comm.rank] = 1
comm.Allreduce(mine, total)  # <- here
print(total)
