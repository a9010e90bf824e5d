#include "harness.h"

enum { MOST_CASES = 64 };

int rank, size, thread_level;
char **arguments;

static struct {
    const char *name;
    void (*run)(void);
} cases[MOST_CASES];
static int case_count;
static uint64_t random_state = 1;
static struct block {
    struct block *older;
    _Alignas(16) char data[];
} * blocks;

void offer_case(const char *name, void (*run)(void))
{
    cases[case_count].name = name;
    cases[case_count++].run = run;
}

_Noreturn void check_failed(const char *condition, const char *file, int line)
{
    fprintf(stderr, "%s:%d: rank %d: %s is false\n", file, line, rank, condition);
    MPI_Abort(WORLD, 1);
    abort();
}

int class_of(int error)
{
    int error_class;
    MPI_Error_class(error, &error_class);
    return error_class;
}

void return_errors(void)
{
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_RETURN);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, MPI_ERRORS_RETURN);
}

int count_in(const MPI_Status *status, MPI_Datatype type)
{
    int count;
    MPI_Get_count(status, type, &count);
    return count;
}

MPI_Datatype committed(MPI_Datatype type)
{
    MPI_Type_commit(&type);
    return type;
}

void *scratch(size_t count, size_t item_bytes)
{
    struct block *block = calloc(1, sizeof *block + count * item_bytes);
    CHECK(block);
    block->older = blocks;
    blocks = block;
    return block->data;
}

int draw(int bound)
{
    random_state = random_state * 6364136223846793005U + 1442695040888963407U;
    return (int)((random_state >> 33) % (uint64_t)bound);
}

int main(int argc, char **argv)
{
    int provided, chosen = 0;
    MPI_Init_thread(&argc, &argv, thread_level, &provided);
    MPI_Comm_rank(WORLD, &rank);
    MPI_Comm_size(WORLD, &size);
    CHECK(argc > 1 && provided >= thread_level);
    while (chosen < case_count && strcmp(cases[chosen].name, argv[1]) != 0)
        chosen++;
    CHECK(chosen < case_count);
    if (argc > 2)
        random_state = strtoull(argv[2], NULL, 10);
    arguments = argv;
    MPI_Comm parent;
    MPI_Comm_get_parent(&parent);
    cases[chosen].run();
    MPI_Barrier(WORLD);
    if (rank == 0 && parent == MPI_COMM_NULL)
        printf("%s passed\n", argv[1]);
    MPI_Finalize();
    for (struct block *block; (block = blocks); free(block))
        blocks = block->older;
    return 0;
}
