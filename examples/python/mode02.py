# A ring in which every rank sends first. It is unsafe: it ends only if MPI buffers at least
# one of the messages. Run it again with --eager-limit 0.
#
# 全ランクが先に送信するリング。少なくとも 1 通がバッファリング
# されなければ終了しないので、安全ではない。
#
# ranks: 3
# verdict: unsafe
# prints: rank 0 received 102
import numpy as np
from mpi4py import MPI

N = 2

comm = MPI.COMM_WORLD
rank = comm.Get_rank()

sbuf = np.full(N, 100 + rank, dtype=np.int32)
rbuf = np.zeros(N, dtype=np.int32)

if rank == 0:
    comm.Send(sbuf, dest=1, tag=9)
    comm.Recv(rbuf, source=2, tag=7)
elif rank == 1:
    comm.Send(sbuf, dest=2, tag=8)
    comm.Recv(rbuf, source=0, tag=9)
elif rank == 2:
    comm.Send(sbuf, dest=0, tag=7)
    comm.Recv(rbuf, source=1, tag=8)
if rank < 3:
    print(f"rank {rank} received {rbuf[-1]}")
