! Every kind of argument that the bindings convert, on three ranks. Prints "ok" once.
module checks
  use mpi
  use, intrinsic :: iso_c_binding
  implicit none
  integer, parameter :: W = MPI_COMM_WORLD, A = MPI_ADDRESS_KIND
  integer :: rank, ranks, next, previous, e
  integer :: pair_type, seen_owner = 0, seen_code = 0, deleted = 0, request_events = 0
contains
  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what
    if (holds) return
    print *, 'rank', rank, 'failed: ', what
    call MPI_Abort(W, 1, e)
  end subroutine

  subroutine requests()
    integer, asynchronous :: got(100)
    integer :: handles(100), statuses(MPI_STATUS_SIZE, 100), status(MPI_STATUS_SIZE)
    integer :: i, which, count, indices(3), message
    logical :: flag
    do i = 1, 100
      call MPI_Irecv(got(i), 1, MPI_INTEGER, previous, i, W, handles(i), e)
    end do
    do i = 1, 100
      call MPI_Send(i * 10, 1, MPI_INTEGER, next, i, W, e)
    end do
    call MPI_Waitall(100, handles, statuses, e)
    call expect(all(handles == MPI_REQUEST_NULL) .and. got(100) == 1000, 'Waitall')
    call expect(statuses(MPI_TAG, 7) == 7 .and. statuses(MPI_SOURCE, 99) == previous, 'statuses')

    call MPI_Recv_init(got, 2, MPI_INTEGER, previous, MPI_ANY_TAG, W, handles(3), e)
    call MPI_Start(handles(3), e)
    call MPI_Send([4, 5], 2, MPI_INTEGER, next, 0, W, e)
    call MPI_Waitany(3, handles, which, status, e)
    call MPI_Get_count(status, MPI_INTEGER, count, e)
    call expect(which == 3 .and. count == 2 .and. handles(3) /= MPI_REQUEST_NULL, 'Waitany')
    call MPI_Startall(1, handles(3:3), e)
    call MPI_Send([6, 7], 2, MPI_INTEGER, next, 0, W, e)
    call MPI_Waitsome(3, handles, count, indices, MPI_STATUSES_IGNORE, e)
    call expect(count == 1 .and. indices(1) == 3 .and. got(2) == 7, 'Waitsome')
    call MPI_Request_free(handles(3), e)
    call MPI_Testany(3, handles, which, flag, MPI_STATUS_IGNORE, e)
    call expect(flag .and. which == MPI_UNDEFINED, 'Testany')
    call expect(all(MPI_STATUS_IGNORE == 0) .and. all(MPI_STATUSES_IGNORE == 0), 'ignored statuses')

    call MPI_Isend(rank, 1, MPI_INTEGER, next, 1, W, handles(1), e)
    call MPI_Mprobe(previous, 1, W, message, status, e)
    call MPI_Mrecv(which, 1, MPI_INTEGER, message, status, e)
    call MPI_Wait(handles(1), MPI_STATUS_IGNORE, e)
    call expect(which == previous .and. message == MPI_MESSAGE_NULL, 'Mrecv')
  end subroutine

  subroutine add_pairs(in, inout, count, datatype)
    integer :: count, datatype, in(2, count), inout(2, count)
    if (datatype == pair_type) inout = inout + in
  end subroutine

  subroutine collectives()
    integer :: pair(2), op, request, sent(3), types(3)
    integer, asynchronous :: got(3)
    logical :: commutes, everywhere
    call MPI_Type_contiguous(2, MPI_INTEGER, pair_type, e)
    call MPI_Type_commit(pair_type, e)
    call MPI_Op_create(add_pairs, .true., op, e)
    call MPI_Op_commutative(op, commutes, e)
    pair = [1, rank]
    call MPI_Allreduce(MPI_IN_PLACE, pair, 1, pair_type, op, W, e)
    call expect(all(pair == 3) .and. commutes, 'a user operation')
    call MPI_Op_free(op, e)
    call MPI_Type_free(pair_type, e)
    call expect(op == MPI_OP_NULL .and. pair_type == MPI_DATATYPE_NULL, 'freed handles')
    call MPI_Allreduce(rank > 0, everywhere, 1, MPI_LOGICAL, MPI_LAND, W, e)
    call expect(.not. everywhere, 'MPI_LAND')
    sent = rank
    types = MPI_INTEGER
    call MPI_Alltoallw(sent, [1, 1, 1], [0, 4, 8], types, got, [1, 1, 1], [8, 4, 0], types, W, e)
    call expect(all(got == [2, 1, 0]), 'Alltoallw')
    call MPI_Ibcast(got, 3, MPI_INTEGER, 0, W, request, e)
    call MPI_Wait(request, MPI_STATUS_IGNORE, e)
  end subroutine

  subroutine datatypes()
    integer, volatile :: whole
    double precision, volatile :: fraction
    integer(A) :: places(2), addresses(2)
    integer :: both, bytes, integers(3), types(2), room(200)
    call MPI_Get_address(whole, places(1), e)
    call MPI_Get_address(fraction, places(2), e)
    call MPI_Type_create_struct(2, [1, 1], places, [MPI_INTEGER, MPI_DOUBLE_PRECISION], both, e)
    call MPI_Type_commit(both, e)
    whole = rank + 1
    fraction = rank + 0.5d0
    call MPI_Bcast(MPI_BOTTOM, 1, both, 2, W, e)
    call MPI_F_sync_reg(whole)
    call expect(whole == 3 .and. fraction > 2, 'MPI_BOTTOM')
    call MPI_Type_get_contents(both, 3, 2, 2, integers, addresses, types, e)
    call expect(types(2) == MPI_DOUBLE_PRECISION .and. all(addresses == places), 'contents')
    call MPI_Type_free(both, e)
    call expect(MPI_Aint_diff(MPI_Aint_add(places(1), 24_A), places(1)) == 24, 'addresses')
    call MPI_Buffer_attach(room, 800, e)
    call MPI_Buffer_detach(places, bytes, e)
    call expect(bytes == 800 .and. all(addresses == places), 'Buffer_detach')
  end subroutine

  subroutine explicit_interfaces()
    integer :: handles(1), statuses(MPI_STATUS_SIZE, 1), bytes
    complex(8) :: grid(2, 2, 2)
    handles = MPI_REQUEST_NULL
    call MPI_Waitall(array_of_statuses=statuses, count=1, array_of_requests=handles, ierror=e)
    call expect(statuses(MPI_SOURCE, 1) == MPI_ANY_SOURCE, 'keywords')
    call MPI_Sizeof(grid, bytes, e)
    call expect(bytes == 16, 'Sizeof')
  end subroutine

  subroutine strings()
    character(MPI_MAX_OBJECT_NAME) :: name
    character(8) :: value
    integer :: length, info
    logical :: flag
    call MPI_Comm_set_name(W, ' all   ', e)
    name = repeat('x', len(name))
    call MPI_Comm_get_name(W, name, length, e)
    call expect(name == ' all' .and. length == 4, 'names')
    call MPI_Info_create(info, e)
    call MPI_Info_set(info, '  colour ', ' red  ', e)
    call MPI_Info_get(info, 'colour', len(value), value, flag, e)
    call expect(flag .and. value == 'red', 'Info_get')
    call MPI_Info_get(info, 'size', len(value), value, flag, e)
    call expect(.not. flag .and. value == 'red', 'a missing key')
    call MPI_Info_free(info, e)
  end subroutine

  subroutine topologies()
    integer :: ring, graph, dims(2), coords(2), sources, targets, got(4), types(4)
    logical :: periods(2), weighted
    call MPI_Cart_create(W, 2, [3, 1], [.true., .false.], .false., ring, e)
    call MPI_Cart_get(ring, 2, dims, periods, coords, e)
    call expect(periods(1) .and. .not. periods(2) .and. coords(1) == rank, 'Cart_get')
    types = MPI_INTEGER
    call MPI_Neighbor_alltoallw(rank, [1, 1, 1, 1], [0_A, 0_A, 0_A, 0_A], types, &
                                got, [1, 1, 1, 1], [0_A, 4_A, 8_A, 12_A], types, ring, e)
    call expect(got(1) == previous .and. got(2) == next, 'neighbours in a grid')
    call MPI_Dist_graph_create_adjacent(W, 3, [2, 1, 0], MPI_UNWEIGHTED, 3, [0, 1, 2], &
                                        MPI_UNWEIGHTED, MPI_INFO_NULL, .false., graph, e)
    call MPI_Neighbor_alltoallw(rank, [1, 1, 1], [0_A, 0_A, 0_A], types, &
                                got, [1, 1, 1], [0_A, 4_A, 8_A], types, graph, e)
    call expect(all(got(1:3) == [2, 1, 0]), 'neighbours in a graph')
    call MPI_Dist_graph_neighbors_count(graph, sources, targets, weighted, e)
    call expect(sources == 3 .and. .not. weighted, 'MPI_UNWEIGHTED')
    call MPI_Comm_free(ring, e)
    call MPI_Comm_free(graph, e)
  end subroutine

  subroutine copy_adding(comm, key, state, value, copy, flag, error)
    integer :: comm, key, error
    integer(A) :: state, value, copy
    logical :: flag
    copy = value + state
    flag = comm == W .and. key /= MPI_KEYVAL_INVALID
    error = MPI_SUCCESS
  end subroutine

  subroutine count_deleted(comm, key, value, state, error)
    integer :: comm, key, error
    integer(A) :: value, state
    deleted = deleted + int(value - 2_A**40 + state)
    error = MPI_SUCCESS
  end subroutine

  subroutine attributes()
    integer :: key, old_key, copy, narrow
    integer(A) :: value
    logical :: flag
    call MPI_Comm_get_attr(W, MPI_TAG_UB, value, flag, e)
    call expect(flag .and. value >= 32767 .and. value <= huge(0), 'MPI_TAG_UB')
    call MPI_Comm_create_keyval(copy_adding, count_deleted, key, 5_A, e)
    call MPI_Keyval_create(MPI_DUP_FN, MPI_NULL_DELETE_FN, old_key, 0, e)
    call MPI_Comm_set_attr(W, key, 2_A**40, e)
    call MPI_Attr_put(W, old_key, -7, e)
    call MPI_Comm_dup(W, copy, e)
    call MPI_Comm_get_attr(copy, key, value, flag, e)
    call MPI_Attr_get(copy, old_key, narrow, flag, e)
    call MPI_Comm_free(copy, e)
    call expect(value == 2_A**40 + 5 .and. narrow == -7 .and. deleted == 10, 'attributes')
  end subroutine

  subroutine note_error(comm, code)
    integer :: comm, code
    seen_owner = comm
    seen_code = code
  end subroutine

  subroutine errors()
    integer :: handler, copy, error, class
    call MPI_Comm_dup(W, copy, e)
    call MPI_Comm_create_errhandler(note_error, handler, e)
    call MPI_Comm_set_errhandler(copy, handler, e)
    call MPI_Send(rank, 1, MPI_INTEGER, 99, 0, copy, error)
    call MPI_Error_class(seen_code, class, e)
    call expect(class == MPI_ERR_RANK .and. seen_owner == copy, 'a handler')
    call MPI_Comm_set_errhandler(copy, MPI_ERRORS_RETURN, e)
    call MPI_Send(rank, 1, MPI_INTEGER, 0, -9, copy, error)
    call MPI_Error_class(error, class, e)
    call expect(class == MPI_ERR_TAG, 'ierror')
    call MPI_Errhandler_free(handler, e)
    call MPI_Comm_free(copy, e)
  end subroutine

  subroutine query_request(state, status, error)
    integer(A) :: state
    integer :: status(MPI_STATUS_SIZE), error
    call MPI_Status_set_cancelled(status, .false., error)
    call MPI_Status_set_elements(status, MPI_INTEGER, int(state), error)
  end subroutine

  subroutine free_request(state, error)
    integer(A) :: state
    integer :: error
    request_events = request_events + int(state)
    error = MPI_SUCCESS
  end subroutine

  subroutine cancel_request(state, complete, error)
    integer(A) :: state
    logical :: complete
    integer :: error
    if (.not. complete) request_events = request_events + 100 * int(state)
    error = MPI_SUCCESS
  end subroutine

  subroutine generalized()
    integer :: request, status(MPI_STATUS_SIZE), count
    call MPI_Grequest_start(query_request, free_request, cancel_request, 6_A, request, e)
    call MPI_Cancel(request, e)
    call MPI_Grequest_complete(request, e)
    call MPI_Wait(request, status, e)
    call MPI_Get_count(status, MPI_INTEGER, count, e)
    call expect(count == 6 .and. request_events == 606, 'a generalized request')
  end subroutine

  subroutine windows()
    type(c_ptr) :: memory
    integer, pointer :: cells(:)
    integer :: window
    integer(A) :: bytes, base
    logical :: flag
    call MPI_Win_allocate(8_A, 4, MPI_INFO_NULL, W, memory, window, e)
    call c_f_pointer(memory, cells, [2])
    call MPI_Win_get_attr(window, MPI_WIN_SIZE, bytes, flag, e)
    call MPI_Win_get_attr(window, MPI_WIN_BASE, base, flag, e)
    call MPI_Win_fence(0, window, e)
    call MPI_Put(rank, 1, MPI_INTEGER, next, 1_A, 1, MPI_INTEGER, window, e)
    call MPI_Win_fence(0, window, e)
    call expect(cells(2) == previous .and. bytes == 8 .and. base == transfer(memory, base), 'a window')
    call MPI_Win_free(window, e)
    call MPI_Alloc_mem(8_A, MPI_INFO_NULL, memory, e)
    call c_f_pointer(memory, cells, [2])
    cells = 1
    call MPI_Free_mem(cells, e)
  end subroutine

  subroutine write_negated(memory, datatype, count, stored, position, state, error)
    integer :: memory(*), datatype, count, stored(*), error
    integer(MPI_OFFSET_KIND) :: position
    integer(A) :: state
    stored(1:count) = int(state) - memory(position + 1:position + count)
    error = merge(MPI_SUCCESS, MPI_ERR_TYPE, datatype == MPI_INTEGER)
  end subroutine

  subroutine stored_extent(datatype, extent, state, error)
    integer :: datatype, error
    integer(A) :: extent, state
    extent = 4
    error = merge(MPI_SUCCESS, MPI_ERR_TYPE, datatype == MPI_INTEGER .and. state == 50)
  end subroutine

  subroutine files()
    integer :: file, got(3), stored, length
    character(MPI_MAX_LIBRARY_VERSION_STRING) :: library
    call MPI_Get_library_version(library, length, e)
    call MPI_File_open(W, 'numbers   ', MPI_MODE_CREATE + MPI_MODE_RDWR + MPI_MODE_DELETE_ON_CLOSE, &
                       MPI_INFO_NULL, file, e)
    call MPI_File_set_view(file, 0_MPI_OFFSET_KIND, MPI_INTEGER, MPI_INTEGER, 'native', MPI_INFO_NULL, e)
    call MPI_File_write_at_all(file, int(rank, MPI_OFFSET_KIND), rank, 1, MPI_INTEGER, MPI_STATUS_IGNORE, e)
    call MPI_File_sync(file, e)
    call MPI_Barrier(W, e)
    call MPI_File_sync(file, e)
    call MPI_File_read_all(file, got, 3, MPI_INTEGER, MPI_STATUS_IGNORE, e)
    call MPI_Register_datarep('negated', MPI_CONVERSION_FN_NULL, write_negated, stored_extent, 50_A, e)
    if (e == MPI_SUCCESS .or. library(1:5) /= 'MPICH') then
      call MPI_File_set_view(file, 12_MPI_OFFSET_KIND + 4 * rank, MPI_INTEGER, MPI_INTEGER, 'negated', &
                             MPI_INFO_NULL, e)
      call MPI_File_write(file, 8, 1, MPI_INTEGER, MPI_STATUS_IGNORE, e)
      call MPI_File_read_at(file, 0_MPI_OFFSET_KIND, stored, 1, MPI_INTEGER, MPI_STATUS_IGNORE, e)
      call expect(stored == 42, 'a data representation')
    end if
    call MPI_File_close(file, e)
    call expect(all(got == [0, 1, 2]) .and. file == MPI_FILE_NULL, 'a file')
  end subroutine

  subroutine newer_calls()
    integer :: session, group, comm, info, request, length, total, mine, parts(2), got(2), pair(2), major, minor
    character(len=20) :: text
    logical :: found
    call MPI_Abi_get_version(major, minor, e)
    call MPI_Session_init(MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, session, e)
    call MPI_Session_get_pset_info(session, 'mpi://SELF', info, e)
    length = len(text)
    call MPI_Info_get_string(info, 'mpi_size', length, text, found, e)
    call expect(major == 1 .and. found .and. length == 1 .and. text == '1', 'the size of a process set')
    call MPI_Info_free(info, e)
    call MPI_Group_from_session_pset(session, 'mpi://WORLD', group, e)
    call MPI_Comm_create_from_group(group, 'fortran', MPI_INFO_NULL, MPI_ERRORS_ARE_FATAL, comm, e)
    call MPI_Group_free(group, e)
    mine = rank + 1
    call MPI_Allreduce_init(mine, total, 1, MPI_INTEGER, MPI_SUM, comm, MPI_INFO_NULL, request, e)
    call MPI_Start(request, e)
    call MPI_Wait(request, MPI_STATUS_IGNORE, e)
    call MPI_F_sync_reg(total)
    call MPI_Request_free(request, e)
    call expect(total == 6, 'a persistent reduction')
    parts = [rank, 7]
    call MPI_Psend_init(parts, 2, 1_MPI_COUNT_KIND, MPI_INTEGER, next, 0, comm, MPI_INFO_NULL, pair(1), e)
    call MPI_Precv_init(got, 2, 1_MPI_COUNT_KIND, MPI_INTEGER, previous, 0, comm, MPI_INFO_NULL, pair(2), e)
    call MPI_Startall(2, pair, e)
    call MPI_Pready_list(2, [1, 0], pair(1), e)
    call MPI_Waitall(2, pair, MPI_STATUSES_IGNORE, e)
    call MPI_F_sync_reg(got)
    call MPI_Request_free(pair(1), e)
    call MPI_Request_free(pair(2), e)
    call expect(all(got == [previous, 7]), 'partitions')
    call MPI_Comm_attach_buffer(comm, MPI_BUFFER_AUTOMATIC, 0, e)
    call MPI_Bsend(mine, 1, MPI_INTEGER, next, 0, comm, e)
    call MPI_Recv(total, 1, MPI_INTEGER, previous, 0, comm, MPI_STATUS_IGNORE, e)
    call MPI_Comm_detach_buffer(comm, got, length, e)
    call MPI_Comm_free(comm, e)
    call MPI_Session_finalize(session, e)
    call expect(total == previous + 1 .and. session == MPI_SESSION_NULL, 'automatic buffering')
  end subroutine
end module

program interface
  use checks
  double precision :: start
  call MPI_Init(e)
  start = MPI_Wtime()
  call MPI_Comm_rank(W, rank, e)
  call PMPI_Comm_size(W, ranks, e)
  next = mod(rank + 1, ranks)
  previous = mod(rank + ranks - 1, ranks)
  call requests()
  call collectives()
  call datatypes()
  call explicit_interfaces()
  call strings()
  call topologies()
  call attributes()
  call errors()
  call generalized()
  call windows()
  call files()
  call newer_calls()
  call expect(MPI_Wtime() > start .and. MPI_Wtick() > 0, 'the clock')
  call MPI_Finalize(e)
  if (rank == 0) print '(a)', 'ok'
end program
