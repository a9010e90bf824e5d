# comm.Rsend promises that the matching receive is already posted, so MPI may skip the
# handshake. The program must make that true: here the receiver posts comm.Irecv and then says
# so.
#
# Ready モードの comm.Rsend は、対応する受信が発行済みであることを前提とするので、MPI は
# ハンドシェイクを省略できる。この前提を保証するのはプログラムの責任である。この例では受信側が
# comm.Irecv を発行してから送信側に知らせる。
#
# ranks: 2
# verdict: ok
# prints: rank 1 received 10 20
import numpy as np
from mpi4py import MPI

READY_TAG, DATA_TAG = 8, 9

comm = MPI.COMM_WORLD
rank = comm.Get_rank()

if rank == 0:
    comm.recv(source=1, tag=READY_TAG)
    comm.Rsend(np.array([10, 20]), dest=1, tag=DATA_TAG)
elif rank == 1:
    rbuf = np.zeros(2, dtype=int)
    request = comm.Irecv(rbuf, source=0, tag=DATA_TAG)
    comm.send(None, dest=0, tag=READY_TAG)
    request.Wait()
    print("rank 1 received", *rbuf)
