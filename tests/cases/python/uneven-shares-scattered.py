# Scatterv and Gatherv with counts, and None for the buffers that only the root needs, which is right.
# ranks: 3
# verdict: ok
# prints: [ 0.  2.  4.  6.  8. 10. 12. 14. 16. 18.]
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank, size = comm.Get_rank(), comm.Get_size()

counts = np.array([10 // size + (other < 10 % size) for other in range(size)])
starts = np.cumsum(counts) - counts
whole = np.arange(10, dtype="d") if rank == 0 else None
part = np.empty(counts[rank])
comm.Scatterv([whole, counts, starts, MPI.DOUBLE], part, root=0)
comm.Gatherv(2 * part, (whole, counts) if rank == 0 else None, root=0)
if rank == 0:
    print(whole)
