/* Each rank uses what the C library remembers, and gives way between any two uses. */
#include <errno.h>
#include <fenv.h>
#include <getopt.h>
#include <math.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

static int rank, constructed, preset[300] = {[299] = 5};
static _Thread_local int of_thread = 7;

__attribute__((constructor)) static void construct(void)
{
    constructed++;
}

__attribute__((destructor)) static void destruct(void)
{
    printf("%d: destructor\n", rank);
}

static void say_goodbye(void)
{
    printf("%d: exit handler, %d\n", rank, preset[299]);
}

static void give_way(void)
{
    MPI_Barrier(MPI_COMM_WORLD);
}

int main(int argc, char **argv)
{
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (rank % 2)
        atexit(say_goodbye);
    preset[299] += rank;
    of_thread += rank;
    srand((unsigned)rank / 2);
    srand48(rank);
    fesetround(rank % 2 ? FE_UPWARD : FE_DOWNWARD);
    printf("%d: a line in two ", rank);
    give_way();
    printf("parts; %d %d %d %g %g\n", constructed, of_thread, rand(), drand48(),
           nearbyint(argc / 2.1));

    for (int option; (option = getopt(argc, argv, "abn:")) != -1; give_way())
        printf("%d: option %c %s %d\n", rank, option, option == 'n' ? optarg : "", optind);
    for (char *word = strtok(argv[optind], ","); word; word = strtok(NULL, ",")) {
        give_way();
        printf("%d: word %s\n", rank, word);
    }

    const char *date = asctime(gmtime(&(time_t){(time_t)rank * 86400}));
    int number = -1, read = scanf("%d", &number), *zeros = calloc(1000, sizeof *zeros);
    zeros[rank] = 1;
    errno = 100 + rank;
    give_way();
    printf("%d: %d %d %d %d %s", rank, errno, read, number, zeros[0], date);
    fprintf(stderr, "%d: to standard error\n", rank);
    free(zeros);

    char name[32];
    snprintf(name, sizeof name, "left-open-%d", rank);
    fprintf(fopen(name, "w"), "%d", rank);
    MPI_Finalize();
    printf("%d: no end of line", rank);
    if (rank == 1)
        exit(0);
    return 0;
}
