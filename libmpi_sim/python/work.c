/* What a Python program's computing costs: so much for each line that its main thread runs, and for
 * each array that NumPy makes. Compiled code cannot be counted, so the processor time that the rank
 * really uses is watched, to tell when the count misleads. */
#include <sys/param.h>
#include <time.h>

#include "base/hash.h"
#include "base/units.h"
#include "libmpi_sim/python/python.h"

#define work (python()->work)

enum { LINE_INSTRUCTIONS = 400, ARRAY_INSTRUCTIONS = 4000, ARRAY_BYTE_INSTRUCTIONS = 2 };
/* Counting makes a line several times slower, and mpi4py needs some time for each call. */
enum { TOLERATED_FACTOR = 10, TOLERATED_NS_PER_CALL = 5000, TOLERATED_NS = 100000000 };
/* Places in NumPy's table of functions, and the version from which it has the last two. */
enum { NUMPY_VERSION = 211, NUMPY_SET_ALLOCATOR = 304, NUMPY_GET_ALLOCATOR = 305, NUMPY_1_22 = 15 };

static uint64_t count_ps(void)
{
    return pthread_equal(pthread_self(), work.thread)
               ? work.instructions * work.costs_ps[WORK_INSTRUCTION]
               : 0;
}

static bool is_counting(void)
{
    return work.import_depth == 0 && !helper_is_running();
}

static void charge(uint64_t instructions)
{
    if (!work.is_counted || !is_counting())
        return;
    work.instructions += instructions;
    if (!python()->samples_lines || !python()->last_line.code ||
        work.instructions - work.sampled < work.sample_period)
        return;
    uint64_t ps = (work.instructions - work.sampled) * work.costs_ps[WORK_INSTRUCTION];
    work.sampled = work.instructions;
    uint64_t samples = MPIX_Sim_note_work(site_here(FUNCTION_NONE).return_address, ps);
    /* An uneven period does not keep falling on the same line of a loop. */
    work.sample_period = work.instructions / samples / 2;
    work.sample_period += hash_pair(work.instructions, 0) % (2 * work.sample_period + 1);
}

static void *allocate_array(void *context, size_t bytes)
{
    void *memory = work.numpy_allocator.allocate(context, bytes);
    if (is_counting())
        verify_fresh(memory, bytes, (struct call_site){0});
    charge(memory ? ARRAY_INSTRUCTIONS + bytes * ARRAY_BYTE_INSTRUCTIONS : 0);
    return memory;
}

static void *allocate_zeroed_array(void *context, size_t count, size_t bytes)
{
    charge(ARRAY_INSTRUCTIONS);
    return work.numpy_allocator.allocate_zeros(context, count, bytes);
}

static void count_arrays(void)
{
    static const char capsule_name[] = "mem_handler";
    OWNED PyObject *capsule =
        work.own_allocator.allocate ? NULL : helper_call("start", "numpy_table", "()");
    void **table = capsule ? PyCapsule_GetPointer(capsule, NULL) : NULL;
    PyErr_Clear();
    if (!table || ((unsigned (*)(void))table[NUMPY_VERSION])() < NUMPY_1_22)
        return;
    OWNED PyObject *usual = ((PyObject * (*)(void)) table[NUMPY_GET_ALLOCATOR])();
    work.own_allocator = work.numpy_allocator =
        *(struct array_allocator *)PyCapsule_GetPointer(usual, capsule_name);
    work.own_allocator.allocate = allocate_array;
    work.own_allocator.allocate_zeros = allocate_zeroed_array;
    OWNED PyObject *own = PyCapsule_New(&work.own_allocator, capsule_name, NULL);
    Py_DecRef(((PyObject * (*)(PyObject *)) table[NUMPY_SET_ALLOCATOR])(own));
}

static uint64_t processor_ns(void)
{
    struct timespec used;
    syscall(SYS_clock_gettime, CLOCK_THREAD_CPUTIME_ID, &used);
    return (uint64_t)(used.tv_sec * NS_PER_SECOND + used.tv_nsec);
}

static bool is_timing(void)
{
    return work.is_timed && work.import_depth == 0 && !current_call &&
           pthread_equal(pthread_self(), work.thread);
}

static void pause_timing(void)
{
    if (is_timing())
        work.used_ns += processor_ns() - work.resumed_ns;
}

static void resume_timing(void)
{
    if (is_timing())
        work.resumed_ns = processor_ns();
}

/* Importing is free, since what it runs depends on which files have been compiled before. */
void work_follow_imports(PyObject *code, bool is_entered)
{
    if (code != work.import_code)
        return;
    pause_timing();
    work.import_depth += is_entered ? 1 : -1;
    if (work.import_depth == 0)
        count_arrays();
    resume_timing();
}

void work_line_begins(void)
{
    charge(LINE_INSTRUCTIONS);
    if (work.instructions < work.next_pause || current_call)
        return;
    work.next_pause = work.instructions + INSTRUCTIONS_PER_TURN;
    pause_timing();
    MPIX_Sim_give_way();
    resume_timing();
}

void work_open(void)
{
    work.thread = pthread_self();
    work.next_pause = INSTRUCTIONS_PER_TURN;
    work.import_code = helper_call("start", "import_code", "()");
    work.is_counted = settings()->compute == COMPUTE_COUNTED;
    work.is_timed = !settings()->is_controlled;
    if (work.is_counted)
        MPIX_Sim_count_work_with(count_ps, work.costs_ps, true);
    count_arrays();
    resume_timing();
}

void work_call_begins(unsigned function)
{
    if (!is_timing())
        return;
    pause_timing();
    work.calls++;
    struct uncounted_record record = {process->host.rank, count_ps() / 1000, work.used_ns};
    if (function == FUNCTION_FINALIZE && record.used_ns > TOLERATED_FACTOR * record.counted_ns +
                                                              TOLERATED_NS_PER_CALL * work.calls +
                                                              TOLERATED_NS)
        process_record(RECORD_UNCOUNTED, &record, sizeof record);
}

void work_call_ends(void)
{
    resume_timing();
}
