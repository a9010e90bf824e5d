# Ranks call barrier and Barrier, sendrecv meets send, and temporary arrays go by Isend, which is right.
# ranks: 2
# verdict: ok
# prints: 5 [0. 1. 2.] b'hey'
import array

import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
if comm.rank == 0:
    comm.barrier()
    number = comm.sendrecv(4, dest=1, source=1)
    values, text = np.empty(3), bytearray(3)
    for i in range(3):
        comm.Recv(values[i:i + 1], source=1, tag=i)
    comm.Bcast(text, root=1)
    print(number, values, bytes(text))
    comm.Reduce(MPI.IN_PLACE, array.array("d", [1]))
    comm.Send([np.arange(2), MPI.INT64_T], dest=1)
else:
    comm.Barrier()
    comm.send(comm.recv(source=0) + 1, dest=0)
    MPI.Request.Waitall([comm.Isend(np.array([float(i)]), dest=0, tag=i) for i in range(3)])
    comm.Bcast(bytearray(b"hey"), root=1)
    comm.Reduce(array.array("d", [1]), None)
    comm.Recv(np.arange(2), source=0)
