/* Uses OpenMP's constructs, and prints only what the standard fixes. libgomp must print the same.
 */
#include <mpi.h>
#include <omp.h>
#include <stdio.h>

enum { N = 101, THREADS = 3 };

static int own_mark;
#pragma omp threadprivate(own_mark)

static void loops(void)
{
    long sums[5] = {0}, order = 0, owners = 0;
    int last = 0;
    omp_set_schedule(omp_sched_static, 7);
#pragma omp parallel reduction(+ : sums[:5], owners)
    {
#pragma omp for schedule(dynamic, 3) nowait lastprivate(last)
        for (int i = N; i > -N; i -= 3)
            sums[0] += last = i * i;
#pragma omp for schedule(guided, 2)
        for (unsigned long long i = 5; i < 5000000000ULL; i += 99999999)
            sums[1] += (long)(i % 1000);
#pragma omp for schedule(runtime)
        for (int i = 0; i < N; i++)
            owners += (long)i * omp_get_thread_num();
#pragma omp for schedule(dynamic)
        for (int i = 0; i < own_mark; i++)
            sums[2]++;
#pragma omp for collapse(2) schedule(monotonic : dynamic, 4)
        for (int i = 0; i < 7; i++)
            for (int j = 0; j < 5; j++)
                sums[3] += (long)i * j;
#pragma omp for ordered schedule(static, 2)
        for (int i = 0; i < N; i++) {
            if (i % 5 == 0)
                continue;
#pragma omp ordered
            order = (order * 31 + i) % 1000003;
        }
    }
    printf("loops %ld %ld %ld %ld %d %ld %ld\n", sums[0], sums[1], sums[2], sums[3], last, owners,
           order);
}

static void blocks(void)
{
    int singles = 0, sections = 0, copied = 0, kept = 0;
    long double exact = 0;
#pragma omp parallel reduction(+ : copied)
    {
        int value = 0;
        own_mark = omp_get_thread_num() + 1;
        for (int i = 0; i < 9; i++) {
#pragma omp single nowait
#pragma omp atomic
            singles++;
        }
#pragma omp single copyprivate(value)
        value = 7;
        copied += value;
#pragma omp sections reduction(+ : sections)
        {
#pragma omp section
            sections += 1;
#pragma omp section
            sections += 10;
#pragma omp section
            sections += 100;
#pragma omp section
            sections += 1000;
        }
#pragma omp atomic
        exact += 0.5L;
    }
#pragma omp parallel reduction(+ : kept)
    kept += own_mark == omp_get_thread_num() + 1;
    printf("blocks %d %d %d %d %.1Lf\n", singles, sections, copied, kept, exact);
}

static int count_leaves(int depth)
{
    int left = 1, right = 0;
    if (depth == 0)
        return 1;
#pragma omp task shared(left) final(depth < 3)
    left = count_leaves(depth - 1);
#pragma omp task shared(right) if (depth % 2)
    right = count_leaves(depth - 1);
#pragma omp taskwait
    return left + right;
}

static void tasks(void)
{
    int leaves = 0, chain = 1, readers[4], grouped = 0, squares[N];
    long sum = 0;
#pragma omp parallel
#pragma omp single
    {
        leaves = count_leaves(9);
        for (int i = 0; i < 4; i++) {
#pragma omp task depend(inout : chain)
            chain = 3 * chain + i;
#pragma omp task depend(in : chain)
            readers[i] = chain;
        }
#pragma omp taskgroup
        {
#pragma omp task
#pragma omp task
            grouped = 1;
        }
        grouped *= 2;
#pragma omp taskloop num_tasks(6)
        for (int i = N - 1; i >= 0; i--)
            squares[i] = i * i;
        for (int i = 0; i < N; i++)
            sum += squares[i];
    }
    printf("tasks %d %d %d %d %d %ld\n", leaves, readers[0], readers[2], chain, grouped, sum);
}

static void nesting_and_locks(void)
{
    int places = 0, alone = 0, deepest = 0;
    omp_nest_lock_t lock;
    omp_init_nest_lock(&lock);
#pragma omp parallel num_threads(2) reduction(+ : alone)
#pragma omp parallel reduction(+ : alone)
    alone += omp_get_num_threads() + 10 * omp_get_level() + 100 * omp_get_active_level();
    omp_set_max_active_levels(2);
#pragma omp parallel num_threads(2)
#pragma omp parallel
    {
        omp_set_nest_lock(&lock);
        deepest += omp_test_nest_lock(&lock);
        places |=
            1 << (omp_get_ancestor_thread_num(1) * omp_get_team_size(2) + omp_get_thread_num());
        omp_unset_nest_lock(&lock);
        omp_unset_nest_lock(&lock);
    }
    omp_destroy_nest_lock(&lock);
    printf("nesting %d %d %d %d\n", alone, places, deepest, omp_in_parallel());
}

int main(int argc, char **argv)
{
    int provided;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &provided);
    omp_set_num_threads(THREADS);
    loops();
    blocks();
    tasks();
    nesting_and_locks();
    MPI_Finalize();
    return 0;
}
