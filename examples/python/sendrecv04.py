# Both ranks send first. It ends only because the system buffer takes such small messages,
# which MPI does not promise: run it again with --eager-limit 0.
#
# 両方のランクが先に送信する。終了するのは、小さなメッセージを
# システムバッファが預かるからにすぎず、MPI はそれを保証しない。
#
# ranks: 2
# verdict: unsafe
# prints: rank 0 received 101
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank = comm.Get_rank()

mine = [100 + rank] * 2

if rank == 0:
    comm.send(mine, dest=1, tag=8)
    theirs = comm.recv(source=1, tag=9)
elif rank == 1:
    comm.send(mine, dest=0, tag=9)
    theirs = comm.recv(source=0, tag=8)
if rank < 2:
    print(f"rank {rank} received {theirs[-1]}")
