# Ranks poll with test and iprobe until their messages have come, which is right.
# ranks: 2
# verdict: ok
# prints: reply: pong
import time

from mpi4py import MPI

comm = MPI.COMM_WORLD

if comm.rank == 0:
    sending, receiving = comm.isend("ping", dest=1), comm.irecv(source=1)
    done, polls = False, 0
    while not done:
        done, reply = receiving.test()
        polls += 1
    sending.wait()
    print("reply:", reply)
else:
    while not comm.iprobe(source=0):
        time.sleep(0.001)
    comm.recv(source=0)
    time.sleep(0.1)
    comm.send("pong", dest=0)
