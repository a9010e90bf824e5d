# Ranks add to a counter in a window, share memory, and write a file together, which is right.
# ranks: 3
# verdict: ok
# prints: counter 3, shared [0. 1. 2.], file [0 0 1 1 2 2]
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
counter = np.zeros(1, dtype=np.int64)
win = MPI.Win.Create(counter, comm=comm)
win.Fence()
win.Accumulate(np.ones(1, dtype=np.int64), 0, op=MPI.SUM)
win.Fence()
win.Free()

common = MPI.Win.Allocate_shared(8 * comm.size if comm.rank == 0 else 0, 8, comm=comm)
shared = np.ndarray(buffer=common.Shared_query(0)[0], dtype="d", shape=(comm.size,))
common.Fence()
shared[comm.rank] = comm.rank
common.Fence()

file = MPI.File.Open(comm, "out.bin", MPI.MODE_WRONLY | MPI.MODE_CREATE)
file.Write_at_all(8 * comm.rank, np.full(2, comm.rank, dtype="i"))
file.Close()
comm.Barrier()
if comm.rank == 0:
    print(f"counter {counter[0]}, shared {shared}, file {np.fromfile('out.bin', dtype='i')}")
common.Free()
