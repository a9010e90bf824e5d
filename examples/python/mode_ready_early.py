# A mistake: comm.Rsend starts before its receive is posted. That is erroneous, although many
# libraries deliver the message anyway. mode_ready.py has the right form.
#
# 誤りの例。受信が発行される前に comm.Rsend を開始している。多くのライブラリではそのまま
# 届いてしまうが、規格上は誤りである。正しい書き方は mode_ready.py を参照。
#
# ranks: 2
# verdict: invalid-argument
# real: no, since a real run cannot see when the receive was posted
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank = comm.Get_rank()

buf = np.array([10, 20])
if rank == 0:
    comm.Rsend(buf, dest=1, tag=9)
comm.Barrier()  # On the wrong side of both calls.
if rank == 1:
    comm.Recv(buf, source=0, tag=9)
    print("rank 1 received", *buf)
