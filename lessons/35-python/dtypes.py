import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD

if comm.Get_rank() == 0:
    heights = np.array([1, 2, 3])
    comm.Send(heights, dest=1)
else:
    heights = np.zeros(3)
    comm.Recv(heights, source=0)
    print(f"the last height is {heights[2]:.0f}")
