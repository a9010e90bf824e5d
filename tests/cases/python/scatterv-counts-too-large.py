# The counts reach beyond the root's array.
# ranks: 2
# verdict: buffer-overrun
# never: MPI_
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
whole, part = np.arange(7.0), np.empty(4)
comm.Scatterv([whole, [4, 4], [0, 4], MPI.DOUBLE], part)  # <- here
