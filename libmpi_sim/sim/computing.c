/* How long a thread has computed: counted by the program, measured, or taken to be nothing.
 *
 * A program that has no counter is measured once its times matter. Until then its computing is
 * free, and the run repeats. */
#include <link.h>
#include <time.h>

#include "libmpi_sim/sim/sim.h"

#define computing (this_rank()->computing)

__attribute__((visibility("default"))) void MPIX_Sim_count_work_with(work_count_function *count,
                                                                     uint64_t costs_ps[WORK_KINDS],
                                                                     bool is_rewritten)
{
    if (!is_simulated())
        return;
    memcpy(costs_ps, sim.platform->work_ps, sizeof sim.platform->work_ps);
    computing.is_rewritten |= is_rewritten;
    /* A library that is loaded later may have counters of its own. */
    if (!computing.has_called_mpi)
        computing.count_ps = count;
}

__attribute__((visibility("default"))) void
MPIX_Sim_shorten_turns_with(turn_shortening_function *shorten)
{
    if (is_simulated() && !computing.has_called_mpi)
        computing.shorten_turns = shorten;
}

void computing_shorten_turns(void)
{
    if (computing.shorten_turns)
        computing.shorten_turns();
}

/* The names in the executable's dynamic symbols, each with its terminator. */
static int find_names(struct dl_phdr_info *program, size_t size, void *found)
{
    (void)size;
    struct span *names = found;
    for (const ElfW(Phdr) *part = program->dlpi_phdr;
         part < program->dlpi_phdr + program->dlpi_phnum; part++) {
        const ElfW(Dyn) *entry = (const ElfW(Dyn) *)(program->dlpi_addr + part->p_vaddr);
        for (; part->p_type == PT_DYNAMIC && entry->d_tag != DT_NULL; entry++) {
            uintptr_t value = entry->d_un.d_ptr;
            /* On most processors the loader has relocated it. */
            if (entry->d_tag == DT_STRTAB)
                names->start = value < program->dlpi_addr ? value + program->dlpi_addr : value;
            names->end += entry->d_tag == DT_STRSZ ? value : 0;
        }
    }
    names->end += names->start;
    return 1;
}

#define HAS_NAME(names, text) \
    memmem((void *)(names).start, (names).end - (names).start, text, sizeof text)

/* Known from the start, since one rank may compute long before another first reads the clock.
 * `time` is left out, which mostly seeds a generator. */
static bool imports_timer(struct span names)
{
    return HAS_NAME(names, "MPI_Wtime") || HAS_NAME(names, "mpi_wtime_") ||
           HAS_NAME(names, "clock_gettime") || HAS_NAME(names, "gettimeofday") ||
           HAS_NAME(names, "timespec_get") || HAS_NAME(names, "getrusage") ||
           HAS_NAME(names, "\0clock") || HAS_NAME(names, "\0times") ||
           HAS_NAME(names, "difftime") || HAS_NAME(names, "omp_get_wtime") ||
           HAS_NAME(names, "omp_get_wtime_") || HAS_NAME(names, "_clock3nowEv") ||
           HAS_NAME(names, "_gfortran_cpu_time_4") || HAS_NAME(names, "_gfortran_cpu_time_8") ||
           HAS_NAME(names, "_gfortran_system_clock_4") ||
           HAS_NAME(names, "_gfortran_system_clock_8") ||
           HAS_NAME(names, "_gfortran_date_and_time");
}

static uint64_t on_this_node_ns(__uint128_t usual_ps)
{
    if (sim.slot->block_ps == USUAL_BLOCK_PS) /* spares every call a division of 128 bits */
        return (uint64_t)usual_ps / 1000;
    return (uint64_t)(usual_ps * sim.slot->block_ps / USUAL_BLOCK_PS) / 1000;
}

/* The processor time takes a system call, which is longer than many an MPI call. For a short while
 * after it, unless the thread sleeps, the wall clock tells the rest. */
static uint64_t measured_ns(void)
{
    enum { LONGEST_BY_WALL_CLOCK_NS = 20000 };
    struct sim_thread *thread = sim_thread();
    uint64_t since_ns = libc_real_ns(CLOCK_MONOTONIC) - thread->measured_at_ns;
    if (since_ns > LONGEST_BY_WALL_CLOCK_NS) {
        thread->measured_ns = libc_real_ns(CLOCK_THREAD_CPUTIME_ID);
        thread->measured_at_ns = libc_real_ns(CLOCK_MONOTONIC);
        since_ns = 0;
    }
    return on_this_node_ns((__uint128_t)(thread->measured_ns + since_ns) * 1000);
}

/* A check must repeat, and shows no times. */
static bool may_fall_back(void)
{
    return sim.settings->compute == COMPUTE_COUNTED && !sim.settings->is_controlled;
}

static void start_measuring(void)
{
    computing.is_measured = true;
    sim_thread()->computed_before_ns = measured_ns();
    if (sim.settings->compute != COMPUTE_MEASURED)
        sim.job->has_measured_instead = sim.job->may_vary = true;
}

static void measure_if_needed(void)
{
    if (sim.job->settings.needs_times && !computing.is_measured && !computing.has_counter &&
        may_fall_back())
        start_measuring();
}

void computing_prepare(void)
{
    struct span names = {0};
    if (sim.host->interpreter) {
        computing.has_counter = true;
    } else if (may_fall_back()) {
        dl_iterate_phdr(find_names, &names);
        computing.has_counter = HAS_NAME(names, "MPIX_Sim_count_work_with");
        if (imports_timer(names))
            sim.job->settings.needs_times = true;
    }
}

void computing_open(void)
{
    if (sim.settings->compute == COMPUTE_MEASURED)
        start_measuring();
    sim_thread()->computed_before_ns = 0;
    computing_take_ns();
}

void computing_note_call(void)
{
    /* A compiler that always runs its own assembler leaves the counters at nothing. */
    if (!computing.has_called_mpi && computing.has_counter && !computing.is_rewritten)
        computing.has_counter = computing.count_ps && computing.count_ps() > 0;
    computing.has_called_mpi = true;
}

void computing_note_timer(void)
{
    if (is_simulated() && !sim.job->settings.needs_times)
        sim.job->settings.needs_times = true;
}

uint64_t computing_take_ns(void)
{
    if (sim_thread()->is_main)
        measure_if_needed();
    uint64_t before_ns = sim_thread()->computed_before_ns, now_ns = before_ns;
    if (computing.is_measured)
        now_ns = measured_ns();
    else if (computing.count_ps && sim.settings->compute == COMPUTE_COUNTED)
        now_ns = on_this_node_ns(computing.count_ps());
    sim_thread()->computed_before_ns = now_ns;
    return now_ns - MIN(before_ns, now_ns);
}

void computing_note_sample(uint64_t time_ns, uint64_t ns, uintptr_t return_address)
{
    struct work_record record = {sim.rank, time_ns, ns, return_address};
    if (sim.settings->traced && computing.is_sampled)
        journal_append(&sim.host->journal, RECORD_WORK, &record, sizeof record);
}

/* The more ranks there are, the fewer samples each one takes. */
__attribute__((visibility("default"))) uint64_t MPIX_Sim_note_work(uintptr_t return_address,
                                                                   uint64_t ps)
{
    enum { LEAST_SAMPLES = 32, SAMPLES_OF_JOB = 8192 };
    if (!is_simulated() || !computing.count_ps || sim_thread()->is_inside)
        return LEAST_SAMPLES;
    uint64_t untaken_ns = on_this_node_ns(computing.count_ps()) - sim_thread()->computed_before_ns;
    computing.is_sampled = true;
    computing_note_sample(sim.clock_ns + untaken_ns, on_this_node_ns(ps), return_address);
    return (uint64_t)MAX(LEAST_SAMPLES, SAMPLES_OF_JOB / sim.settings->size);
}

void computing_resume(void)
{
    if (computing.is_measured)
        sim_thread()->computed_before_ns = measured_ns();
}
