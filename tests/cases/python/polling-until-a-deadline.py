# A rank polls for a message that never comes, and gives up after an hour, which is right.
# ranks: 2
# verdict: ok
# prints: gave up
import time

from mpi4py import MPI

comm = MPI.COMM_WORLD
deadline = time.time() + 3600
while comm.rank == 0 and not comm.iprobe(source=1) and time.time() < deadline:
    time.sleep(1)
print("gave up")
