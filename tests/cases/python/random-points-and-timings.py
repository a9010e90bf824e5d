# Each rank draws unseeded random points and prints a timing, which is right.
# ranks: 3
# verdict: ok
# prints: pi is about 3.
import random
import time

import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
start = time.time()
hits = sum(random.random() ** 2 + random.random() ** 2 < 1 for _ in range(2000))
hits += int(((np.random.default_rng().random((20000, 2)) ** 2).sum(axis=1) < 1).sum())
hits += int(((np.random.rand(2000, 2) ** 2).sum(axis=1) < 1).sum())
if comm.rank:
    comm.send(hits, dest=0)
else:
    hits += sum(comm.recv() for _ in range(comm.size - 1))
    print("pi is about", 4 * hits / (24000 * comm.size), "after", time.time() - start, "s", {"a", "b", "c"})
