# Only the root calls reduce.
# ranks: 3
# verdict: deadlock|collective-mismatch
# says: call comm\.reduce on every rank
# never: MPI_|gather|Comm_dup
from mpi4py import MPI

comm = MPI.COMM_WORLD
part = comm.rank ** 2
if comm.rank == 0:
    print(comm.reduce(part, op=MPI.SUM, root=0))  # <- here
