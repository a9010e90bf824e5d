# An array of NumPy's usual integers is described as MPI.INT on both sides.
# ranks: 2
# verdict: type-mismatch
# says: int64
# never: MPI_
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
data = np.arange(4) * (1 - comm.rank)
comm.Bcast([data, 4, MPI.INT], root=0)  # <- here
print(data)
