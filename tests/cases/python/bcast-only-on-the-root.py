# Only the root calls bcast; the others try to recv.
# ranks: 3
# verdict: deadlock|collective-mismatch
# says: comm\.bcast on every rank in place of comm\.recv
# never: MPI_|Mprobe|Mrecv
from mpi4py import MPI

comm = MPI.COMM_WORLD
if comm.rank == 0:
    comm.bcast({"n": 3}, root=0)  # <- here
else:
    print(comm.recv(source=0))  # <- here
