# Rank 0 receives from rank - 1, which is MPI.ANY_SOURCE or MPI.PROC_NULL as the library has it.
# ranks: 3
# verdict: invalid-argument
# says: -1
# never: MPI_
from mpi4py import MPI

comm = MPI.COMM_WORLD
if comm.rank < comm.size - 1:
    comm.send(comm.rank, dest=comm.rank + 1)
print(comm.recv(source=comm.rank - 1))  # <- here
