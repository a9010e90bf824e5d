AC_INIT([hello], [1])
AC_PROG_CC([mpicc])
AC_SEARCH_LIBS([MPI_Init], [mpi mpich], [], [AC_MSG_ERROR([no MPI])])
AC_CHECK_HEADER([mpi.h], [], [AC_MSG_ERROR([no mpi.h])])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT
