# An array is sent with Send, and received with recv, which tries to unpickle it.
# ranks: 2
# verdict: type-mismatch
# says: comm\.recv, in lower case.*comm\.Send
# never: MPI_|Mprobe|Mrecv
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
if comm.rank == 0:
    comm.Send(np.arange(10.0), dest=1)  # <- here
else:
    print(comm.recv(source=0))  # <- here
