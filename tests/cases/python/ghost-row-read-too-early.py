# The update of the inner rows reaches into a ghost row that is still being received.
# ranks: 2
# verdict: buffer-in-use
# says: read before its comm\.Irecv
# never: MPI_
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
old, new = np.ones((6, 4)), np.zeros((6, 4))
requests = [comm.Irecv(old[-1], source=1 - comm.rank), comm.Isend(old[1], dest=1 - comm.rank)]
new[2:-1, 1:-1] = old[1:-2, 1:-1] + old[3:, 1:-1]  # <- here
MPI.Request.Waitall(requests)
