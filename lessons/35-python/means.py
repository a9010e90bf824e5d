from mpi4py import MPI

comm = MPI.COMM_WORLD

items = list(range(comm.Get_rank()))
mean = sum(items) / len(items)
print(comm.allreduce(mean))
