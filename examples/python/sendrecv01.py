# One message: rank 0 sends two integers, and rank 1 receives them.
#
# メッセージ 1 通：ランク 0 が整数を 2 個送り、ランク 1 が受け取る。
#
# ranks: 2
# verdict: ok
# prints: rank 1 received 100
from mpi4py import MPI

comm = MPI.COMM_WORLD
rank = comm.Get_rank()

mine = [100 + rank] * 2

if rank == 0:
    comm.send(mine, dest=1, tag=9)
elif rank == 1:
    theirs = comm.recv(source=0, tag=9)
    print(f"rank 1 received {theirs[-1]}")
