# Parts are joined in the order in which they arrive.
# ranks: 3
# verdict: race
# says: recv
# never: MPI_|Mprobe
from mpi4py import MPI

comm = MPI.COMM_WORLD
if comm.rank == 0:
    parts = [comm.recv(source=MPI.ANY_SOURCE) for _ in range(comm.size - 1)]  # <- here
    print(parts)
else:
    comm.send(comm.rank, dest=0)
