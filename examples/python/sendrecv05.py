# The same as sendrecv04 with arrays of 32 KiB. That is over the eager limit, so each send waits for
# a receive that the other rank never reaches.
#
# sendrecv04 を 32 KiB の配列にしたもの。eager 上限を超えるので、どちらの送信も
# 相手の受信を待ち続け、デッドロックになる。
#
# ranks: 2
# verdict: deadlock
# check: unsafe
import numpy as np
from mpi4py import MPI

N = 8192  # 32 KiB

comm = MPI.COMM_WORLD
rank = comm.Get_rank()

sbuf = np.full(N, 100 + rank, dtype=np.int32)
rbuf = np.zeros(N, dtype=np.int32)

if rank == 0:
    comm.Send(sbuf, dest=1, tag=8)
    comm.Recv(rbuf, source=1, tag=9)
elif rank == 1:
    comm.Send(sbuf, dest=0, tag=9)
    comm.Recv(rbuf, source=0, tag=8)
if rank < 2:
    print(f"rank {rank} received {rbuf[-1]}")
