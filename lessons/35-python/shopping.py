from mpi4py import MPI

comm = MPI.COMM_WORLD
rank = comm.Get_rank()

if rank == 0:
    basket = {"apples": 3}
    comm.send(basket, dest=1, tag=7)
    reply = comm.recv(source=1)
    print("rank 0 has", basket["apples"], "apples and is told", reply)
else:
    basket = comm.recv(source=0, tag=7)
    basket["apples"] += 2
    comm.send("thanks", dest=0)
