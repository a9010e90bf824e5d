"""Rank 0 takes the others' messages in any order, and then all ranks of a ring receive first."""

from mpi4py import MPI

comm = MPI.COMM_WORLD
rank, size = comm.Get_rank(), comm.Get_size()

for _ in range(3 * (size - 1) if rank == 0 else 3):
    if rank == 0:
        comm.recv(source=MPI.ANY_SOURCE, tag=1)
    else:
        comm.send(rank, dest=0, tag=1)
greeting = comm.recv(source=(rank - 1) % size, tag=2)
comm.send(greeting, dest=(rank + 1) % size, tag=2)
