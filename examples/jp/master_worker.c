/* The master gives the next task to whichever worker answers first, by receiving from
 * MPI_ANY_SOURCE. The tag says which task an answer belongs to, so the result does not depend
 * on the order.
 *
 * マスターワーカモデル。マスターは MPI_ANY_SOURCE で受信し、先に終わったワーカに次のタスクを
 * 渡す。どのタスクの答えかはタグで分かるので、結果は到着順に依存しない。
 *
 * ranks: 3
 * verdict: ok
 * prints: squares: 0 1 4 9 16
 */
#include <mpi.h>
#include <stdio.h>

enum { MASTER = 0, TASKS = 5, STOP = -1 };

/* Stands for a computation of the given length. */
static void compute(double microseconds)
{
    double end = MPI_Wtime() + microseconds * 1e-6;
    while (MPI_Wtime() < end)
        continue;
}

static void hand_out(int worker, int *next_task)
{
    int task = *next_task < TASKS ? (*next_task)++ : STOP;
    MPI_Send(&task, 1, MPI_INT, worker, 0, MPI_COMM_WORLD);
}

static void lead(int size)
{
    int squares[TASKS] = {0}, next_task = 0;
    for (int worker = 1; worker < size; worker++)
        hand_out(worker, &next_task);
    for (int answers = 0; answers < TASKS; answers++) {
        int answer;
        MPI_Status status;
        MPI_Recv(&answer, 1, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, MPI_COMM_WORLD, &status);
        squares[status.MPI_TAG] = answer;
        hand_out(status.MPI_SOURCE, &next_task);
    }
    printf("squares:");
    for (int task = 0; task < TASKS; task++)
        printf(" %d", squares[task]);
    printf("\n");
}

static void serve(void)
{
    for (;;) {
        int task;
        MPI_Recv(&task, 1, MPI_INT, MASTER, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        if (task == STOP)
            return;
        compute(task == 0 ? 35 : 10); /* Unequal tasks are what this pattern is for. */
        int answer = task * task;
        MPI_Send(&answer, 1, MPI_INT, MASTER, task, MPI_COMM_WORLD);
    }
}

int main(int argc, char **argv)
{
    int rank, size;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (size < 2) {
        if (rank == 0)
            fprintf(stderr, "run this with at least 2 ranks\n");
        MPI_Finalize();
        return 1;
    }

    if (rank == MASTER)
        lead(size);
    else
        serve();

    MPI_Finalize();
    return 0;
}
