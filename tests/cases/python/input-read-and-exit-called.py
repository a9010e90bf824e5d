# Rank 0 reads the input, one rank leaves early by sys.exit, and an exception is caught, which is right.
# ranks: 3
# verdict: ok
# stdin: 12
# prints: got 12
import sys

from mpi4py import MPI

comm = MPI.COMM_WORLD
count = comm.bcast(int(input("How many? ")) if comm.rank == 0 else None)
if comm.rank == 2:
    sys.exit(0)
try:
    share = count // comm.rank
except ZeroDivisionError:
    print("got", comm.recv(source=1))
else:
    comm.send(share, dest=0)
MPI.Finalize()
