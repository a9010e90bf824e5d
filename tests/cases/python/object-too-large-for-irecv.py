# An object is larger than irecv's own buffer.
# ranks: 2
# verdict: truncation
# says: irecv
# never: MPI_
from mpi4py import MPI

comm = MPI.COMM_WORLD
if comm.rank == 0:
    comm.send(list(range(50000)), dest=1)
else:
    request = comm.irecv(source=0)  # <- here
    print(len(request.wait()))  # <- here
