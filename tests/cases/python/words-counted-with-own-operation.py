# Counters are merged by a function of the program's, in split communicators too, which is right.
# ranks: 4
# verdict: ok
# prints: [('a', 4), ('b', 6)] (3, 3) [0, 2]
from collections import Counter

from mpi4py import MPI

comm = MPI.COMM_WORLD
merge = MPI.Op.Create(lambda one, other, datatype: one + other, commute=True)
words = comm.allreduce(Counter("a" + "b" * comm.rank), op=merge)
largest = comm.reduce((comm.rank, comm.rank), op=MPI.MAXLOC)
half = comm.Split(comm.rank % 2, comm.rank)
members = half.allgather(comm.rank)
comm.scan(1)
comm.alltoall(list(range(comm.size)))
comm.barrier()
if comm.rank == 0:
    print(sorted(words.items()), largest, members)
half.Free()
merge.Free()
