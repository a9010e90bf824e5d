# Rows of a grid are exchanged through slices on a Cartesian communicator, which is right.
# ranks: 3
# verdict: ok
# prints: heat 104.6875
import numpy as np
from mpi4py import MPI


def main():
    cart = MPI.COMM_WORLD.Create_cart([MPI.COMM_WORLD.size], periods=[False])
    up, down = cart.Shift(0, 1)
    grid = np.zeros((4, 6))
    if cart.rank == 0:
        grid[0, :] = 50
    start = MPI.Wtime()
    for _ in range(3):
        cart.Sendrecv(grid[1], dest=up, recvbuf=grid[-1], source=down)
        cart.Sendrecv(grid[-2, :], dest=down, recvbuf=grid[0, :], source=up)
        grid[1:-1, 1:-1] = (grid[:-2, 1:-1] + grid[2:, 1:-1] + grid[1:-1, :-2] + grid[1:-1, 2:]) / 4
    heat = np.array(grid[1:-1].sum())
    cart.Allreduce(MPI.IN_PLACE, heat)
    if cart.rank == 0:
        print("heat", heat)
        print(f"took {MPI.Wtime() - start:.6f} s")
    cart.Free()


if __name__ == "__main__":
    main()
