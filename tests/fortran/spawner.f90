! Starts copies of itself, with and without arguments, and prints what they were given.
program spawner
  use mpi
  implicit none
  character(200) :: self(2)
  character(10) :: words(2, 3), given
  integer :: parent, children, e, i
  call MPI_Init(e)
  call MPI_Comm_get_parent(parent, e)
  if (parent /= MPI_COMM_NULL) then
    call get_command_argument(command_argument_count(), given)
    if (command_argument_count() == 0) given = 'nothing'
    call MPI_Send(given, len(given), MPI_CHARACTER, 0, 0, parent, e)
    call MPI_Comm_disconnect(parent, e)
  else
    call get_command_argument(0, self(1))
    self(2) = self(1)
    words(1, :) = [character(10) :: 'one', ' two', '']
    words(2, :) = [character(10) :: 'three', '', 'unused']
    call MPI_Comm_spawn_multiple(2, self, words, [1, 1], [MPI_INFO_NULL, MPI_INFO_NULL], 0, &
                                 MPI_COMM_SELF, children, MPI_ERRCODES_IGNORE, e)
    call listen(2)
    call MPI_Comm_spawn(self(1), MPI_ARGV_NULL, 1, MPI_INFO_NULL, 0, MPI_COMM_SELF, children, &
                        MPI_ERRCODES_IGNORE, e)
    call listen(1)
  end if
  call MPI_Finalize(e)
contains
  subroutine listen(count)
    integer, intent(in) :: count
    do i = 0, count - 1
      call MPI_Recv(given, len(given), MPI_CHARACTER, i, 0, children, MPI_STATUS_IGNORE, e)
      print '(a)', trim(given)
    end do
    call MPI_Comm_disconnect(children, e)
  end subroutine
end program
