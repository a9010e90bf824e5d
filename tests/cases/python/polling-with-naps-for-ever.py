# Both ranks test and sleep until a message comes, and neither sends one.
# ranks: 2
# verdict: deadlock
# says: request\.test
# never: MPI_
import time

from mpi4py import MPI

comm = MPI.COMM_WORLD
request = comm.irecv(source=1 - comm.rank)  # <- here
while not request.test()[0]:  # <- here
    time.sleep(0.1)
