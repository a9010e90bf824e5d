# With comm.Issend the three transfers run at once, and nothing is copied.
#
# comm.Issend なら 3 つの転送は同時に進み、コピーも要らない。
#
# ranks: 3
# verdict: ok
# prints: rank 0 received 102
import numpy as np
from mpi4py import MPI

N = 262144  # 1 MiB

comm = MPI.COMM_WORLD
rank = comm.Get_rank()

sbuf = np.full(N, 100 + rank, dtype=np.int32)
rbuf = np.zeros(N, dtype=np.int32)

request = MPI.Request()
comm.Barrier()
start = MPI.Wtime()
if rank == 0:
    request = comm.Issend(sbuf, dest=1, tag=9)
    comm.Recv(rbuf, source=2, tag=7)
elif rank == 1:
    request = comm.Issend(sbuf, dest=2, tag=8)
    comm.Recv(rbuf, source=0, tag=9)
elif rank == 2:
    request = comm.Issend(sbuf, dest=0, tag=7)
    comm.Recv(rbuf, source=1, tag=8)
request.Wait()
seconds = MPI.Wtime() - start
if rank < 3:
    print(f"rank {rank} received {rbuf[-1]} after {seconds * 1e6:.0f} us")
