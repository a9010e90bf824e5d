! Makes the mistake that its argument names. The tests find the lines by their comments.
module shelf
  real :: in_module(4)
end module

program mistakes
  use mpi
  use shelf
  implicit none
  integer, parameter :: W = MPI_COMM_WORLD
  integer :: rank, e, i, request, numbers(4), types(2)
  integer, allocatable :: grown(:)
  integer, pointer :: nowhere => null()
  character(20) :: mistake
  call get_command_argument(1, mistake)
  call MPI_Init(e)
  call MPI_Comm_rank(W, rank, e)
  allocate(grown(4))
  do i = 0, 3
    if (mod(i, 2) == rank) print '(a,i0,a,i0)', 'line ', i, ' of rank ', rank
    call MPI_Barrier(W, e)
  end do
  select case (mistake)
  case ('deadlock')
    call MPI_Recv(i, 1, MPI_INTEGER, 1 - rank, & ! deadlock
                  ! a comment within the statement
                  0, W, MPI_STATUS_IGNORE, e)
  case ('crash')
    if (rank == 1) nowhere = 1 ! crash
  case ('comm')
    types = MPI_INTEGER
    call MPI_Alltoallw(numbers, [1, 1], [0, 4], types, grown, [1, 1], [0, 4], types, 0, e) ! comm
  case ('overflow')
    grown(5 + rank) = 1 ! overflow
  case ('type')
    call MPI_Bcast(in_module, 2, MPI_DOUBLE_PRECISION, 0, W, e) ! type
  case ('stack')
    call overrun()
  case ('heap')
    call MPI_Bcast(grown, 5, MPI_INTEGER, 0, W, e) ! heap
  case ('pending')
    call MPI_Irecv(numbers, 4, MPI_INTEGER, 1 - rank, 0, W, request, e)
    i = numbers(2) ! pending
    call MPI_Send(grown, 4, MPI_INTEGER, 1 - rank, 0, W, e)
    call MPI_Wait(request, MPI_STATUS_IGNORE, e)
  case ('section')
    call MPI_Isend(grown(1:i:2), 2, MPI_INTEGER, 1 - rank, 0, W, request, e) ! section
    call MPI_Recv(numbers, 2, MPI_INTEGER, 1 - rank, 0, W, MPI_STATUS_IGNORE, e)
    call MPI_Wait(request, MPI_STATUS_IGNORE, e)
  case ('source')
    if (rank == 0) call MPI_Recv(i, 1, MPI_INTEGER, rank - 1, 0, W, MPI_STATUS_IGNORE, e) ! source
  case ('none')
    call MPI_Sendrecv(rank, 1, MPI_INTEGER, 1 - rank, 0, i, 1, MPI_INTEGER, MPI_ANY_SOURCE, &
                      MPI_ANY_TAG, W, MPI_STATUS_IGNORE, e)
  end select
  call MPI_Finalize(e)
contains
  subroutine overrun()
    integer :: few(0:2)
    few = 0
    if (rank == 0) call MPI_Send(few, 4, MPI_INTEGER, 1, 0, W, e) ! stack
    if (rank == 1) call MPI_Recv(numbers, 4, MPI_INTEGER, 0, 0, W, MPI_STATUS_IGNORE, e)
  end subroutine
end program
