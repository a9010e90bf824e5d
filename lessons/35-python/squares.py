from mpi4py import MPI

comm = MPI.COMM_WORLD
rank = comm.Get_rank()

squares = comm.gather(rank ** 2, root=0)
print("rank", rank, "has", squares)
