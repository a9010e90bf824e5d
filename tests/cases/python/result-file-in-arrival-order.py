# Parts are written in the order in which they have arrived, to a file that is never closed.
# ranks: 3
# verdict: race
# says: result\.txt
# never: MPI_|Mprobe
from mpi4py import MPI


def collect(comm):
    return [comm.recv() for _ in range(comm.size - 1)]  # <- here


if MPI.COMM_WORLD.rank == 0:
    file = open("result.txt", "w")
    file.write(str(collect(MPI.COMM_WORLD)))
else:
    MPI.COMM_WORLD.send(MPI.COMM_WORLD.rank, dest=0)
