! Prints which thread got each iteration of a dynamic loop, which only the simulator repeats.
program team
    use mpi
    use omp_lib
    implicit none
    integer :: rank, provided, ierror, i, j, owners(12), counted
    integer(omp_nest_lock_kind) :: lock
    double precision :: total, overall
    call MPI_Init_thread(MPI_THREAD_FUNNELED, provided, ierror)
    call MPI_Comm_rank(MPI_COMM_WORLD, rank, ierror)
    call omp_set_num_threads(3)
    call omp_init_nest_lock(lock)
    total = 0
    counted = 0
    !$omp parallel do schedule(dynamic) reduction(+:total)
    do i = 1, 12
        owners(i) = omp_get_thread_num()
        do j = 1, 3000 * (i + rank)
            total = total + 1d0 / j
        end do
        call omp_set_nest_lock(lock)
        counted = counted + 1
        call omp_unset_nest_lock(lock)
    end do
    call MPI_Allreduce(total, overall, 1, MPI_DOUBLE_PRECISION, MPI_SUM, MPI_COMM_WORLD, ierror)
    print '(a, 12i1, a, i0, f9.3)', 'owners ', owners, ' counted ', counted, overall
    call MPI_Finalize(ierror)
end program
