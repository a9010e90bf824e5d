# A column goes by a derived datatype, and an array of unknown length after a probe, which is right.
# ranks: 2
# verdict: ok
# prints: [ 1.  5.  9. 13.] [0 1 2] (7, 2.5)
import numpy as np
from mpi4py import MPI

comm = MPI.COMM_WORLD
column = MPI.DOUBLE.Create_vector(4, 1, 4).Commit()
record = np.zeros(1, dtype=np.dtype([("id", "i4"), ("mass", "f8")], align=True))
particle = MPI.Datatype.Create_struct([1, 1], [0, 8], [MPI.INT, MPI.DOUBLE]).Commit()

if comm.rank == 0:
    matrix = np.arange(16.0).reshape(4, 4)
    comm.Send([matrix.ravel()[1:], 1, column], dest=1)
    comm.Send([np.arange(3, dtype="i"), MPI.INT], dest=1, tag=1)
    record[0] = 7, 2.5
    comm.Send([record, particle], dest=1, tag=2)
else:
    values, status = np.empty(4), MPI.Status()
    comm.Recv(values, source=0)
    comm.Probe(source=0, tag=1, status=status)
    numbers = np.empty(status.Get_count(MPI.INT), dtype=np.int32)
    comm.Recv(numbers, source=0, tag=1)
    comm.Recv([record, particle], source=0, tag=2)
    print(values, numbers, record[0])
column.Free()
particle.Free()
