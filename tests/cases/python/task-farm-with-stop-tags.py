# A master hands out tasks to whoever asks and stops each worker with a tag, which is right.
# ranks: 3
# verdict: ok
# prints: sum of squares: 55
from mpi4py import MPI

WORK, STOP = 1, 2
comm = MPI.COMM_WORLD
status = MPI.Status()

if comm.rank == 0:
    tasks, total, working = list(range(1, 6)), 0, comm.size - 1
    while working:
        total += comm.recv(source=MPI.ANY_SOURCE, tag=MPI.ANY_TAG, status=status)
        if tasks:
            comm.send(tasks.pop(), dest=status.source, tag=WORK)
        else:
            comm.send(None, dest=status.source, tag=STOP)
            working -= 1
    print("sum of squares:", total)
else:
    result = 0
    while True:
        comm.send(result, dest=0)
        task = comm.recv(source=0, tag=MPI.ANY_TAG, status=status)
        if status.tag == STOP:
            break
        result = task ** 2
