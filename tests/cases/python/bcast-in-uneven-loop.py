# The root takes one turn of the loop fewer than the other rank.
# ranks: 2
# verdict: deadlock
# says: after turn 2.*in turn 3
# never: MPI_
from mpi4py import MPI

comm = MPI.COMM_WORLD
for turn in range(2 + comm.rank):
    comm.bcast(turn)  # <- here
