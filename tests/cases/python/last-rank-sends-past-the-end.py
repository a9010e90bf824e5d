# The last rank sends to rank + 1, which does not exist.
# ranks: 3
# verdict: invalid-argument
# says: dest
# never: MPI_[A-Z][a-z]
from mpi4py import MPI

comm = MPI.COMM_WORLD
token = comm.recv(source=comm.rank - 1) if comm.rank else 0
comm.send(token + 1, dest=comm.rank + 1)  # <- here
