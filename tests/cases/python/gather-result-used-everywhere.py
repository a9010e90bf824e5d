# Every rank uses what gather returns, which is None on all but the root.
# ranks: 3
# verdict: crash
# says: NoneType.*allgather|allgather.*NoneType
from mpi4py import MPI

comm = MPI.COMM_WORLD
values = comm.gather(comm.rank)
print(sum(values))  # <- here
