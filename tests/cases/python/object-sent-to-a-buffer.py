# An array is sent with send, which pickles it, and received with Recv, which does not unpickle.
# ranks: 2
# verdict: type-mismatch
# says: comm\.send, in lower case.*comm\.Recv
# never: MPI_
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
data = np.arange(10.0)
if comm.rank == 0:
    comm.send(data, dest=1)  # <- here
else:
    comm.Recv(data, source=0)  # <- here
