# Bcast, with a capital letter, is given None on the ranks that receive.
# ranks: 3
# verdict: crash
# says: use comm\.bcast
# never: MPI_
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
data = np.arange(4) if comm.rank == 0 else None
comm.Bcast(data, root=0)  # <- here
print(data)
