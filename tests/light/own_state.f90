! The same for Fortran: module variables, a large saved array, units and random numbers.
module state
  integer :: visits = 3
  real :: field(200000) = 0
end module

program own_state
  use mpi
  use state
  implicit none
  integer :: rank, error, length, i, back
  character(20) :: name
  real :: drawn
  call MPI_Init(error)
  call MPI_Comm_rank(MPI_COMM_WORLD, rank, error)
  visits = visits + rank
  field(100000 + rank) = rank + 1
  call random_seed(size=length)
  call random_seed(put=[(rank + i, i = 1, length)])
  write (name, '(a, i0)') 'unit-', rank
  open (10, file=name)
  write (10, *) rank
  write (*, '(i0, a)', advance='no') rank, ': '
  call MPI_Barrier(MPI_COMM_WORLD, error)
  call random_number(drawn)
  rewind (10)
  read (10, *) back
  print *, visits, sum(field), drawn, back
  call MPI_Finalize(error)
  if (rank == 1) stop
end program
