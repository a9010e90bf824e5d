import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
heights = np.array([1.0, 2.0, 3.0])

if comm.Get_rank() == 0:
    comm.send(heights, dest=1)
else:
    comm.Recv(heights, source=0)
