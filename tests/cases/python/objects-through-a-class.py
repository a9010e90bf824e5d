# Methods of a class exchange its instances with isend and waitall, and arrays persistently, which is right.
# ranks: 3
# verdict: ok
# prints: [Point(x=2, y=4), Point(x=1, y=1)] [4. 4.]
from dataclasses import dataclass

import numpy as np
from mpi4py import MPI


@dataclass
class Point:
    x: int
    y: int


class Ring:
    def __init__(self, comm):
        self.comm = comm.Dup()
        self.sides = [(comm.rank - 1) % comm.size, (comm.rank + 1) % comm.size]
        self.out, self.into = np.zeros(2), np.zeros(2)

    def exchange(self, value):
        sends = [self.comm.isend(value, dest=side) for side in self.sides]
        values = MPI.Request.waitall([self.comm.irecv(source=side) for side in self.sides])
        MPI.Request.waitall(sends)
        return values

    def turn(self, steps):
        requests = [self.comm.Send_init(self.out, self.sides[1]), self.comm.Recv_init(self.into, self.sides[0])]
        for step in range(steps):
            self.out[:] = step + self.comm.rank
            MPI.Prequest.Startall(requests)
            MPI.Request.Waitall(requests)
        for request in requests:
            request.Free()


ring = Ring(MPI.COMM_WORLD)
points = ring.exchange(Point(ring.comm.rank, ring.comm.rank ** 2))
ring.turn(3)
if ring.comm.rank == 0:
    print(points, ring.into)
