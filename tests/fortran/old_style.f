C     Correct, in the manner of 1995: one routine gets several types, a
C     buffer is a whole COMMON block or shares memory with another, and
C     a profiling routine stands in for MPI's own.
      PROGRAM OLD
      INCLUDE 'mpif.h'
      INTEGER NX, NY, NZ, CALLS, IWORK(8), LENS(2), DISPS(2), TYPES(2)
      INTEGER ME, PAIR, EXTENT, BYTES, IERR
      DOUBLE PRECISION WORK(16)
      CHARACTER*5 WORD
      COMMON /SIZES/ NX, NY, NZ
      COMMON /TALLY/ CALLS
      EQUIVALENCE (WORK(3), IWORK(1))
      DATA LENS /1, 1/, DISPS /0, 8/
      CALL MPI_INIT(IERR)
      CALL MPI_COMM_RANK(MPI_COMM_WORLD, ME, IERR)
      CALLS = 0
      NZ = 30 + ME
      WORD = 'other'
      IF (ME .EQ. 0) WORD = 'hello'
      CALL MPI_BCAST(NX, 3, MPI_INTEGER, 0, MPI_COMM_WORLD, IERR)
      CALL MPI_BCAST(WORD, 5, MPI_CHARACTER, 0, MPI_COMM_WORLD, IERR)
      CALL MPI_BCAST(IWORK, 8, MPI_INTEGER, 0, MPI_COMM_WORLD, IERR)
      CALL MPI_BCAST(WORK, 16, MPI_DOUBLE_PRECISION, 0, MPI_COMM_WORLD,
     &               IERR)
      TYPES(1) = MPI_INTEGER
      TYPES(2) = MPI_DOUBLE_PRECISION
      CALL MPI_TYPE_STRUCT(2, LENS, DISPS,
C       a comment within the statement
     &                     TYPES, PAIR, IERR)
      CALL MPI_TYPE_EXTENT(PAIR, EXTENT, IERR)
      CALL MPI_TYPE_FREE(PAIR, IERR)
      CALL MPI_SIZEOF(WORK, BYTES, IERR)
      CALL MPI_BARRIER(MPI_COMM_WORLD, IERR)
      IF (ME .EQ. 1) PRINT '(A,4I3)', WORD, NZ, EXTENT, BYTES, CALLS
      CALL MPI_FINALIZE(IERR)
      END

      SUBROUTINE MPI_BARRIER(COMM, IERR)
      INCLUDE 'mpif.h'
      INTEGER COMM, IERR, CALLS
      COMMON /TALLY/ CALLS
      CALLS = CALLS + 1
      CALL PMPI_BARRIER(COMM, IERR)
      END
