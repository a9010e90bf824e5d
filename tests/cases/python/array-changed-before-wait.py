# The array of an Isend is overwritten before the Wait.
# ranks: 2
# verdict: buffer-in-use
# says: Isend
# never: MPI_
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
data = np.zeros(4)
if comm.rank == 0:
    request = comm.Isend(data, dest=1)  # <- here
    data += 1  # <- here
    request.Wait()  # <- here
else:
    comm.Recv(data, source=0)
