# A loop polls for a tag that nobody sends.
# ranks: 2
# verdict: deadlock
# says: iprobe
# never: MPI_
from mpi4py import MPI

comm = MPI.COMM_WORLD
if comm.rank == 0:
    while not comm.iprobe(source=1, tag=5):  # <- here
        pass
else:
    comm.send("hello", dest=0, tag=6)
