# An exchange in a safe order: one rank sends first, and the other receives first.
#
# 安全な順序での交換：一方は先に送信し、もう一方は先に受信する。
#
# ranks: 2
# verdict: ok
# prints: rank 0 received 101
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank = comm.Get_rank()

mine = [100 + rank] * 2

if rank == 0:
    comm.send(mine, dest=1, tag=8)
    theirs = comm.recv(source=1, tag=9)
elif rank == 1:
    theirs = comm.recv(source=0, tag=8)
    comm.send(mine, dest=0, tag=9)
if rank < 2:
    print(f"rank {rank} received {theirs[-1]}")
