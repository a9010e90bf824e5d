# Both ranks receive first, so neither reaches its send: a deadlock on every MPI.
#
# 両方のランクが先に受信するので、どちらも送信まで進めない。
# どの MPI でもデッドロックになる。
#
# ranks: 2
# verdict: deadlock
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank = comm.Get_rank()

mine = [100 + rank] * 2

if rank == 0:
    theirs = comm.recv(source=1, tag=9)
    comm.send(mine, dest=1, tag=8)
elif rank == 1:
    theirs = comm.recv(source=0, tag=8)
    comm.send(mine, dest=0, tag=9)
if rank < 2:
    print(f"rank {rank} received {theirs[-1]}")
