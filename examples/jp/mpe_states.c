/* MPE's logging names the phases of a program. They appear as states on the timeline, and
 * MPE_Finish_log saves it: open test.log with `mpisim view`.
 *
 * MPE のログ機能で、プログラムの各区間に名前を付ける。区間はタイムラインに
 * 表示され、MPE_Finish_log がそれを保存する。test.log は `mpisim view` で開ける。
 *
 * ranks: 3
 * verdict: ok
 * prints: sum of the parts: 499500
 * openmpi: no, MPE is a separate package there
 */
#include <mpe.h>
#include <mpi.h>
#include <stdio.h>

enum { SHARE_BEGINS = 1, SHARE_ENDS, WORK_BEGINS, WORK_ENDS }; /* each used for one thing only */

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    MPE_Init_log();
    MPE_Describe_state(SHARE_BEGINS, SHARE_ENDS, "share", "red:vlines3");
    MPE_Describe_state(WORK_BEGINS, WORK_ENDS, "work", "blue:gray3");

    int limit = rank == 0 ? 1000 : 0;
    MPE_Log_event(SHARE_BEGINS, 0, "start");
    MPI_Bcast(&limit, 1, MPI_INT, 0, MPI_COMM_WORLD);
    MPE_Log_event(SHARE_ENDS, 0, "stop");

    long part = 0, sum = 0;
    MPE_Log_event(WORK_BEGINS, 0, "start");
    for (int i = rank; i < limit; i += size)
        part += i;
    MPI_Reduce(&part, &sum, 1, MPI_LONG, MPI_SUM, 0, MPI_COMM_WORLD);
    MPE_Log_event(WORK_ENDS, 0, "stop");

    if (rank == 0)
        printf("sum of the parts: %ld\n", sum);
    MPE_Finish_log("test.log");
    MPI_Finalize();
    return 0;
}
