! The part of mpi_f08 that MPI 3.1 has and that needs no descriptors, on three ranks. Prints "ok" once.
module checks
  use, intrinsic :: iso_c_binding ! first, or gfortran 12 crashes on another MPI's module
  use mpi_f08
  implicit none
  type(MPI_Comm), parameter :: W = MPI_COMM_WORLD
  type(MPI_Datatype), parameter :: kinds(2) = [MPI_INTEGER, MPI_DOUBLE_PRECISION]
  type grid
    type(MPI_Comm) :: comm = MPI_COMM_NULL
    type(MPI_Request), allocatable :: requests(:)
  end type
contains
  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print *, 'failed: ', what
    call MPI_Abort(W, 1)
  end subroutine

  subroutine add(invec, inoutvec, len, datatype)
    type(c_ptr), value :: invec, inoutvec
    integer :: len
    type(MPI_Datatype) :: datatype
    integer, pointer :: from(:), to(:)
    call c_f_pointer(invec, from, [len])
    call c_f_pointer(inoutvec, to, [len])
    if (datatype == MPI_INTEGER) to = to + from
  end subroutine
end module

program f08_plain
  use checks
  implicit none
  class(grid), allocatable :: ring
  type(MPI_Status) :: statuses(2)
  type(MPI_Op) :: op
  type(MPI_File) :: file
  type(MPI_Win) :: window
  type(c_ptr) :: address
  integer, target, asynchronous :: space(500), got
  integer, pointer :: exposed
  integer :: rank, next, previous, table(2, 3), key, bytes, e
  integer(MPI_ADDRESS_KIND) :: value, places(2)
  character(MPI_MAX_OBJECT_NAME) :: name
  logical :: flag
  call MPI_Init()
  allocate(ring)
  allocate(ring%requests(2))
  call expect(ring%comm == MPI_COMM_NULL .and. W%MPI_VAL /= MPI_COMM_SELF%MPI_VAL, 'constants')
  call MPI_Cart_create(W, 1, [3], [.true.], .false., ring%comm)
  call MPI_Comm_rank(ring%comm, rank, e)
  call MPI_Cart_shift(ring%comm, 0, 1, previous, next)
  call MPI_Irecv(got, 1, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, ring%comm, ring%requests(1))
  call MPI_Isend(rank, 1, MPI_INTEGER, next, 7, ring%comm, ring%requests(2))
  call MPI_Waitall(2, ring%requests, statuses)
  call expect(got == previous .and. statuses(1)%MPI_SOURCE == previous .and. statuses(1)%MPI_TAG == 7, 'a status')
  call expect(ring%requests(2) == MPI_REQUEST_NULL .and. e == MPI_SUCCESS, 'a request')

  call MPI_Op_create(add, .true., op)
  table = rank
  call MPI_Allreduce(MPI_IN_PLACE, table(2, :), 3, MPI_INTEGER, op, W)
  call expect(all(table(2, :) == 3) .and. all(table(1, :) == rank), 'a reduction of a section')
  call MPI_Op_free(op)
  call MPI_Type_size(kinds(min(rank + 1, 2)), bytes)
  call expect(bytes == merge(4, 8, rank == 0), 'an array of constants')
  call MPI_Sizeof(1d0, bytes)
  call MPI_Get_address(space(1), places(1))
  call MPI_Get_address(space(3), places(2))
  call expect(MPI_Aint_diff(places(2), places(1)) == bytes .and. MPI_Wtime() >= 0, 'functions')

  call MPI_Comm_set_name(ring%comm, 'ring')
  call MPI_Comm_get_name(ring%comm, name, bytes)
  call expect(name == 'ring' .and. bytes == 4, 'a name')
  call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, key, 0_MPI_ADDRESS_KIND)
  call MPI_Comm_set_attr(ring%comm, key, 42_MPI_ADDRESS_KIND)
  call MPI_Comm_get_attr(ring%comm, key, value, flag)
  call expect(flag .and. value == 42, 'an attribute')
  call MPI_Comm_free(ring%comm)
  call MPI_Comm_free_keyval(key)
  call MPI_Buffer_attach(space, 2000)
  call MPI_Buffer_detach(address, bytes)
  call expect(c_associated(address, c_loc(space)) .and. bytes == 2000, 'a detached buffer')

  call MPI_Win_allocate(4_MPI_ADDRESS_KIND, 4, MPI_INFO_NULL, W, address, window)
  call c_f_pointer(address, exposed)
  call MPI_Win_fence(MPI_MODE_NOPRECEDE, window)
  call MPI_Put(rank, 1, MPI_INTEGER, next, 0_MPI_ADDRESS_KIND, 1, MPI_INTEGER, window)
  call MPI_Win_fence(MPI_MODE_NOSUCCEED, window)
  call expect(exposed == previous, 'a window')
  call MPI_Win_free(window)
  call MPI_File_open(W, 'numbers ', MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, MPI_INFO_NULL, file)
  call MPI_File_write_at(file, 4_MPI_OFFSET_KIND * rank, next, 1, MPI_INTEGER, MPI_STATUS_IGNORE)
  call MPI_File_read_at(file, 4_MPI_OFFSET_KIND * rank, got, 1, MPI_INTEGER, MPI_STATUS_IGNORE)
  call MPI_File_close(file)
  call expect(got == next .and. file == MPI_FILE_NULL, 'a file')
  call MPI_Finalize()
  if (rank == 0) print '(a)', 'ok'
end program
