# Both ranks send first, yet it ends: comm.Bsend copies the message into the attached buffer
# and returns, so rank 0 gets to the receive that comm.Ssend is waiting for.
#
# 両方が先に送信しても終了する。comm.Bsend は登録したバッファに
# コピーして戻るので、ランク 0 は comm.Ssend が待っている受信に進める。
#
# ranks: 2
# verdict: ok
# prints: rank 0 received 101
import numpy as np
from mpi4py import MPI

N = 8192  # 32 KiB

comm = MPI.COMM_WORLD
rank = comm.Get_rank()

sbuf = np.full(N, 100 + rank, dtype=np.int32)
rbuf = np.zeros(N, dtype=np.int32)
MPI.Attach_buffer(bytearray(sbuf.nbytes + MPI.BSEND_OVERHEAD))

if rank == 0:
    comm.Bsend(sbuf, dest=1, tag=8)
    comm.Recv(rbuf, source=1, tag=9)
elif rank == 1:
    comm.Ssend(sbuf, dest=0, tag=9)
    comm.Recv(rbuf, source=0, tag=8)
if rank < 2:
    print(f"rank {rank} received {rbuf[-1]}")

MPI.Detach_buffer()
