! What mpi_f08 has beyond the mpi module, on three ranks. Prints "ok" once.
module checks
  use, intrinsic :: iso_c_binding ! first, or gfortran 12 crashes on another MPI's module
  use mpi_f08
  implicit none
  type(MPI_Comm), parameter :: W = MPI_COMM_WORLD
  integer, parameter :: A = MPI_ADDRESS_KIND, C = MPI_COUNT_KIND
  integer :: rank, ranks, next, previous, seen_code = 0
  type(MPI_Comm) :: seen_comm
contains
  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print *, 'rank', rank, 'failed: ', what
    call MPI_Abort(W, 1)
  end subroutine

  subroutine handles_and_statuses()
    type(MPI_Request) :: requests(2)
    type(MPI_Status) :: statuses(2), status
    integer, asynchronous :: got, sent
    integer :: old_status(MPI_STATUS_SIZE), e, bytes, length
    character(len=MPI_MAX_OBJECT_NAME) :: name
    sent = rank
    call MPI_Irecv(got, 1, MPI_INTEGER, MPI_ANY_SOURCE, MPI_ANY_TAG, W, requests(1))
    e = -1
    call PMPI_Isend(comm=W, tag=7, dest=next, buf=sent, count=1, datatype=MPI_INTEGER, ierror=e, &
                    request=requests(2))
    call expect(e == MPI_SUCCESS .and. all(requests /= MPI_REQUEST_NULL), 'keywords')
    call MPI_Waitall(2, array_of_requests=requests, array_of_statuses=statuses)
    call expect(all(requests == MPI_REQUEST_NULL) .and. got == previous, 'Waitall')
    call MPI_Status_f082f(statuses(1), old_status)
    call MPI_Status_f2f08(old_status, status)
    call expect(old_status(MPI_TAG) == 7 .and. status%MPI_SOURCE == previous, 'statuses')
    call MPI_Comm_get_name(W, name, length)
    call expect(name == 'MPI_COMM_WORLD' .and. (W .ne. MPI_COMM_SELF), 'a name')
    call MPI_Sizeof([1d0, 2d0], bytes)
    call expect(bytes == 8 .and. MPI_Wtime() >= 0 .and. MPI_Aint_add(1_A, 2_A) == 3, 'functions')
  end subroutine

  subroutine large_counts()
    type(MPI_Datatype) :: huge_type
    integer(C) :: bytes, integers, addresses, counts, types
    integer :: combiner, all_ranks(3)
    call MPI_Type_contiguous(3000000000_C, MPI_INTEGER, huge_type)
    call MPI_Type_size(huge_type, bytes)
    call MPI_Type_get_envelope(huge_type, integers, addresses, counts, types, combiner)
    call expect(bytes == 12000000000_C .and. counts == 1, 'a large type')
    call MPI_Type_free(huge_type)
    call MPI_Allgatherv(rank, 1_C, MPI_INTEGER, all_ranks, [1_C, 1_C, 1_C], [2_A, 1_A, 0_A], MPI_INTEGER, W)
    call expect(all(all_ranks == [2, 1, 0]), 'large counts')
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

  subroutine add_many(invec, inoutvec, len, datatype)
    type(c_ptr), value :: invec, inoutvec
    integer(C) :: len
    type(MPI_Datatype) :: datatype
    if (len <= 2) call add(invec, inoutvec, int(len), datatype)
  end subroutine

  subroutine on_error(comm, error_code)
    type(MPI_Comm) :: comm
    integer :: error_code
    seen_comm = comm
    seen_code = error_code
  end subroutine

  subroutine callbacks()
    type(MPI_Op) :: ops(2)
    type(MPI_Errhandler) :: handler
    type(MPI_Comm) :: first, second
    integer :: sums(2), i, key
    integer(A) :: value
    logical :: flag
    call MPI_Op_create(add, .true., ops(1))
    call MPI_Op_create_c(add_many, .true., ops(2))
    do i = 1, 2
      sums = [rank, 1]
      call MPI_Allreduce(MPI_IN_PLACE, sums, 2, MPI_INTEGER, ops(i), W)
      call expect(all(sums == 3), 'a reduction')
      call MPI_Op_free(ops(i))
    end do
    call MPI_Comm_dup(W, first)
    call MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, key, 0_A)
    call MPI_Comm_set_attr(first, key, 42_A)
    call MPI_Comm_dup(first, second)
    call MPI_Comm_get_attr(second, key, value, flag)
    call expect(flag .and. value == 42, 'an attribute')
    call MPI_Comm_create_errhandler(on_error, handler)
    call MPI_Comm_set_errhandler(second, handler)
    call MPI_Comm_call_errhandler(second, MPI_ERR_OTHER)
    call expect(seen_comm == second .and. seen_code == MPI_ERR_OTHER, 'an error handler')
    call MPI_Errhandler_free(handler)
    call MPI_Comm_free(first)
    call MPI_Comm_free(second)
    call MPI_Comm_free_keyval(key)
  end subroutine

  subroutine addresses()
    integer, target, asynchronous :: space(500)
    integer :: bytes, numbers(3)
    integer(A) :: position
    character :: packed(8)
    type(c_ptr) :: detached
    call MPI_Buffer_attach(space, 2000)
    call MPI_Buffer_detach(detached, bytes)
    call expect(c_associated(detached, c_loc(space)) .and. bytes == 2000, 'a detached buffer')
    numbers = [65, 0, 66]
    position = 0
    call MPI_Pack_external('external32', numbers(::2), 2, MPI_INTEGER, packed, 8_A, position)
    call expect(packed(4) == 'A' .and. packed(8) == 'B', 'Pack_external')
  end subroutine

  ! Every count, into a section of three dimensions of which one runs backwards.
  subroutine parts_of_a_section()
    complex, asynchronous :: cube(4, 5, 3)
    complex :: wanted(4, 5, 3)
    real :: numbers(24), flat(24)
    type(MPI_Request) :: request
    type(MPI_Status) :: status
    integer :: count, got, i
    numbers = [(i, i = 1, 24)]
    do count = 0, 24
      cube = 0
      wanted = 0
      flat = merge(numbers, 0.0, numbers <= count)
      wanted(2:3, 5:1:-2, ::2) = reshape(cmplx(flat(1::2), flat(2::2)), [2, 3, 2])
      call MPI_Irecv(cube(2:3, 5:1:-2, ::2), count, MPI_REAL, 0, 0, MPI_COMM_SELF, request)
      call MPI_Send(numbers, count, MPI_REAL, 0, 0, MPI_COMM_SELF)
      call MPI_Wait(request, status)
      call MPI_Get_count(status, MPI_REAL, got)
      call expect(all(cube == wanted) .and. got == count, 'a part of a section')
    end do
  end subroutine

  ! Two requests fill different elements of one section.
  subroutine derived_types_on_a_section()
    integer, asynchronous :: grid(2, 4)
    type(MPI_Datatype) :: halves(2)
    type(MPI_Request) :: requests(2)
    integer :: i, which
    grid = 0
    do i = 1, 2
      call MPI_Type_create_indexed_block(2, 1, [i - 1, i + 1], MPI_INTEGER, halves(i))
      call MPI_Type_commit(halves(i))
      call MPI_Irecv(grid(2, :), 1, halves(i), previous, i, W, requests(i))
      call MPI_Type_free(halves(i))
    end do
    call MPI_Send([1, 3], 2, MPI_INTEGER, next, 1, W)
    call MPI_Send([2, 4], 2, MPI_INTEGER, next, 2, W)
    do i = 1, 2
      call MPI_Waitany(2, requests, which, MPI_STATUS_IGNORE)
      call expect(grid(2, which) == which, 'Waitany on a section')
    end do
    call expect(all(grid(2, :) == [1, 2, 3, 4]) .and. all(grid(1, :) == 0), 'derived types')
  end subroutine

  subroutine collectives_on_sections()
    integer, asynchronous :: grid(3, 3)
    type(MPI_Request) :: request
    integer :: turn
    logical :: flag
    grid = 0
    call MPI_Allgather(rank, 1, MPI_INTEGER, grid(1, :), 1, MPI_INTEGER, W)
    call MPI_Iallreduce(grid(1, :), grid(2, :), 3, MPI_INTEGER, MPI_SUM, W, request)
    flag = .false.
    do while (.not. flag)
      call MPI_Test(request, flag, MPI_STATUS_IGNORE)
    end do
    call expect(all(grid(2, :) == [0, 3, 6]) .and. all(grid(3, :) == 0), 'Iallreduce')
    call MPI_Allreduce_init(grid(1, :), grid(3, :), 3, MPI_INTEGER, MPI_SUM, W, MPI_INFO_NULL, request)
    do turn = 1, 2
      grid(1, :) = turn
      call MPI_Start(request)
      call MPI_Wait(request, MPI_STATUS_IGNORE)
      call expect(all(grid(3, :) == 3 * turn), 'Allreduce_init')
    end do
    call MPI_Request_free(request)
  end subroutine

  subroutine partitions_and_windows()
    integer, asynchronous :: grid(3, 4)
    integer, pointer, asynchronous :: exposed(:)
    type(MPI_Request) :: requests(2)
    type(MPI_Win) :: window
    type(c_ptr) :: base
    grid = 0
    call MPI_Psend_init(grid(1, :), 2, 2_C, MPI_INTEGER, next, 0, W, MPI_INFO_NULL, requests(1))
    call MPI_Precv_init(grid(2, :), 2, 2_C, MPI_INTEGER, previous, 0, W, MPI_INFO_NULL, requests(2))
    call MPI_Startall(2, requests)
    grid(1, :) = [1, 2, 3, 4]
    call MPI_Pready_range(0, 1, requests(1))
    call MPI_Waitall(2, requests, MPI_STATUSES_IGNORE)
    call MPI_Request_free(requests(1))
    call MPI_Request_free(requests(2))
    call expect(all(grid(2, :) == [1, 2, 3, 4]), 'partitions')

    call MPI_Win_allocate(16_A, 4, MPI_INFO_NULL, W, base, window)
    call c_f_pointer(base, exposed, [4])
    exposed = rank
    call MPI_Win_fence(0, window)
    call MPI_Get(grid(3, :), 4, MPI_INTEGER, next, 0_A, 4, MPI_INTEGER, window)
    call MPI_Win_fence(0, window)
    call MPI_F_sync_reg(grid)
    call expect(all(grid(3, :) == next), 'Get')
    call MPI_Win_free(window)
  end subroutine
end module

program f08
  use checks
  implicit none
  call MPI_Init()
  call MPI_Comm_rank(W, rank)
  call MPI_Comm_size(W, ranks)
  next = modulo(rank + 1, ranks)
  previous = modulo(rank - 1, ranks)
  call expect(MPI_SUBARRAYS_SUPPORTED .and. MPI_ASYNC_PROTECTS_NONBLOCKING, 'promises')
  call handles_and_statuses()
  call large_counts()
  call callbacks()
  call addresses()
  call parts_of_a_section()
  call derived_types_on_a_section()
  call collectives_on_sections()
  call partitions_and_windows()
  if (rank == 0) print '(a)', 'ok'
  call MPI_Finalize()
end program
