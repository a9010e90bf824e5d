/* A rank's virtual clock: what computing, reading the time and sleeping add to it. */
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "libmpi_sim/sim/sim.h"

enum {
    READ_NS = 25,
    /* A loop that does nothing but watch the clock is hurried along. */
    READS_BEFORE_HURRY = 20000,
    HURRIED_READ_NS = 1000,
    READS_PER_YIELD = 1 << 14,
    LOOKUPS_PER_YIELD = 256,
    LOOKUP_NS = 100,
    SKEW_NS = 1370000000,
    /* A shorter computation delays an answer too little to be worth passing the turn for. */
    LONG_ABSENCE_NS = 2000,
};

void clock_open(void)
{
    sim_thread()->is_main = true;
    computing_open();
}

uint64_t clock_enter(void)
{
    turn_enter();
    uint64_t before_ns = sim.clock_ns;
    uint64_t computed_ns = computing_take_ns();
    sim.clock_ns += has_scheduled_threads() ? threads_crowded_ns(computed_ns) : computed_ns;
    return before_ns;
}

void sim_leave(void)
{
    computing_resume();
    sim.slot->clock_ns = sim.clock_ns;
    turn_leave();
    if (has_scheduled_threads())
        threads_after_leaving();
    if (sim.settings->traced && stack_is_to_be_wiped())
        sim_wipe_stack();
}

static bool serves_while_away(void)
{
    return sim.has_windows ||
           (sim.platform->progress == PROGRESS_COLLECTIVES && sim.host->has_background_work());
}

/* The rank has been away from MPI since then; lets it answer what came meanwhile, when it came. */
static void serve_since(uint64_t since_ns)
{
    uint64_t until_ns = sim.clock_ns;
    sim.clock_ns = MIN(until_ns, MAX(since_ns, sim.shared->now_ns));
    event_queue_add(until_ns, sim.rank, ACTION_ALARM, 0);
    while (sim.clock_ns < until_ns)
        sim_wait_and_serve(1);
}

void sim_enter(void)
{
    computing_note_call();
    uint64_t before_ns = clock_enter();
    if (serves_while_away() && sim.polls == 0 && sim.clock_ns - before_ns > LONG_ABSENCE_NS)
        serve_since(before_ns);
    if (has_scheduled_threads())
        threads_enter_call();
}

static void let_others_catch_up(uint64_t away_since_ns)
{
    enum action resume = polling_resume_action();
    if (serves_while_away() && resume == ACTION_RESUME)
        serve_since(away_since_ns);
    polling_pause(resume);
    if (serves_while_away() && sim_collect_finished())
        sim.host->serve();
}

/* A thread that runs freely does so beside its rank, and must not take the turn. It keeps a clock
 * of its own that is never behind the rank's. */
static uint64_t advance_helper_clock(uint64_t ns)
{
    sim_thread()->helper_ns = MAX(sim_thread()->helper_ns + computing_take_ns(),
                                  __atomic_load_n(&sim.clock_ns, __ATOMIC_RELAXED));
    return sim_thread()->helper_ns += ns;
}

static bool may_take_turn(void)
{
    const struct sim_thread *own = sim_thread();
    return (own->is_main || (own->scheduled && !sim.slot->threads_run_freely)) && !own->is_inside &&
           !sim.slot->ended;
}

uint64_t clock_read_ns(void)
{
    struct clock_state *self = &this_rank()->clock;
    if (!may_take_turn())
        return advance_helper_clock(READ_NS);
    uint64_t before_ns = sim.clock_ns;
    clock_enter();
    bool idle = self->ids_at_last_read == sim.ids_issued && sim.clock_ns - before_ns < READ_NS;
    self->reads_in_a_row = idle ? self->reads_in_a_row + 1 : 1;
    self->ids_at_last_read = sim.ids_issued;
    sim.clock_ns += self->reads_in_a_row > READS_BEFORE_HURRY ? HURRIED_READ_NS : READ_NS;
    sim.read_clock_while_polling = sim.polls > 0;
    sim.has_looked_outside = true;
    if (self->reads_in_a_row % READS_PER_YIELD == 0)
        let_others_catch_up(before_ns);
    uint64_t now_ns = sim.clock_ns;
    sim_leave();
    return now_ns;
}

uint64_t clock_skewed_ns(uint64_t ns)
{
    if (!sim.job->replay.skews_clock)
        return ns;
    /* Uneven steps, so that no difference of two readings stays the same. */
    uint64_t read = ++this_rank()->clock.skewed_reads;
    sim_thread()->last_skew_ns = read * SKEW_NS + hash_pair(read, (uint64_t)sim.rank) % SKEW_NS;
    return ns + sim_thread()->last_skew_ns;
}

uint64_t clock_busy_ns(void)
{
    return clock_read_ns() - this_rank()->clock.slept_ns;
}

void clock_sleep(uint64_t ns)
{
    struct timespec nap = timespec_of(ns);
    if (!may_take_turn())
        syscall(SYS_nanosleep, &nap, NULL);
    clock_note_wait(ns);
}

void clock_note_wait(uint64_t ns)
{
    if (!may_take_turn()) {
        advance_helper_clock(ns);
        return;
    }
    clock_enter();
    polling_note_sleep(ns);
    sim.clock_ns += ns;
    this_rank()->clock.slept_ns += ns;
    computing_note_sample(sim.clock_ns, ns, 0);
    sim.shared->last_alarm_ns = MAX(sim.shared->last_alarm_ns, sim.clock_ns);
    let_others_catch_up(sim.clock_ns - ns);
    sim_leave();
}

void clock_note_file_lookup(uint64_t name)
{
    struct clock_state *self = &this_rank()->clock;
    if (!may_take_turn() ||
        (!self->names && !(self->names = calloc(REMEMBERED_NAMES, sizeof *self->names))))
        return;
    sim.has_looked_outside = true;
    bool is_repeated = self->names[name % REMEMBERED_NAMES] == name;
    self->names[name % REMEMBERED_NAMES] = name;
    self->lookups_in_a_row =
        self->ids_at_last_lookup == sim.ids_issued ? self->lookups_in_a_row + is_repeated : 0;
    self->ids_at_last_lookup = sim.ids_issued;
    if (!is_repeated || self->lookups_in_a_row % LOOKUPS_PER_YIELD != LOOKUPS_PER_YIELD - 1)
        return;
    uint64_t before_ns = sim.clock_ns;
    clock_enter();
    /* The pauses grow, so that even a sleeper is soon caught up with. */
    sim.clock_ns += self->lookups_in_a_row * self->lookups_in_a_row / LOOKUPS_PER_YIELD * LOOKUP_NS;
    let_others_catch_up(before_ns);
    sim_leave();
}

/* Without this, a long or endless computation would keep the other ranks and threads from running.
 */
__attribute__((visibility("default"))) void MPIX_Sim_give_way(void)
{
    if (!is_simulated() || !may_take_turn() ||
        !(has_scheduled_threads() ? threads_may_pause() : sim.settings->compute == COMPUTE_COUNTED))
        return;
    uint64_t before_ns = sim.clock_ns;
    clock_enter();
    if (!has_scheduled_threads() || threads_pause() || serves_while_away())
        let_others_catch_up(before_ns);
    sim_leave();
}
