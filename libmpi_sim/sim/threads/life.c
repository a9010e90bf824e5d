/* A thread's start, its end, and its being joined. */
#include "libmpi_sim/sim/threads/threads.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/single_threaded.h"

/* A number is used again once its thread has been joined, so that a trace has few lanes. That of a
 * detached thread is used again only after so many, since the checker then takes the new thread to
 * come after the old. */
enum { FRESH_NUMBERS = MOST_THREADS_FOLLOWED + 1 };

static struct thread **first_gap(uint16_t *number)
{
    struct thread **link = &threads()->first;
    for (*number = 0; *link && (*link)->number == *number; link = &(*link)->next)
        ++*number;
    return link;
}

static void discard(struct thread *thread)
{
    struct thread **link = &threads()->first;
    while (*link != thread)
        link = &(*link)->next;
    *link = thread->next;
    if (threads()->current == thread)
        threads()->current = NULL;
    threads_forget(thread);
    arena_give(thread, sizeof *thread);
}

static struct thread *add_thread(void)
{
    uint16_t number;
    first_gap(&number);
    for (struct thread *old = threads()->first; old && number >= FRESH_NUMBERS; old = old->next) {
        if (old->phase == THREAD_ENDED && old->is_detached && old->number > 0) {
            discard(old);
            break;
        }
    }
    struct thread **link = first_gap(&number), *thread = arena_take_zeroed(sizeof *thread);
    thread->next = *link;
    thread->number = number;
    thread->activity.simulator.clock_ns = sim.clock_ns;
    threads()->live++;
    threads_publish();
    return *link = thread;
}

static void become(struct thread *thread)
{
    sim_thread()->scheduled = thread;
    thread->state = this_thread();
    thread->own = sim_thread();
    thread->id = pthread_self();
    sim.slot->running_thread = thread->kernel_id = gettid();
    sim.host->number_thread(thread->number);
    pthread_setspecific(threads()->ending_key, thread);
}

/* The program's own destructors run after its routine has returned, so this waits for their last
 * round. The last thread of all goes on to end the process, and keeps the turn for that. */
static void end_thread(void *record)
{
    struct thread *self = record;
    if (!is_simulated() || sim.slot->ended)
        return;
    if (++self->endings_seen < PTHREAD_DESTRUCTOR_ITERATIONS - 1) {
        pthread_setspecific(threads()->ending_key, self);
        return;
    }
    self->is_cancelled = false;
    self->caller = NULL;
    sim_enter();
    if (threads()->live == 1) {
        sim_leave();
        return;
    }
    thread_trace(THREAD_ENDS, (struct event){.tag = NO_THREAD});
    threads_release(self);
    self->phase = THREAD_ENDED;
    threads()->live--;
    threads_wake(self, INT_MAX);
    threads_publish();
    sim_thread()->scheduled = NULL;
    sim_thread()->has_ended = true;
    turn_abandon();
}

bool threads_open(void)
{
    if (has_scheduled_threads())
        return true;
    /* Only a launcher can tell that a thread waits in a way that we do not see. */
    if (!is_single_threaded() || !sim.job->launcher_pid || sim.settings->is_light ||
        sim.slot->ended || sim_thread()->is_inside != sim_thread()->holds_turn)
        return false;
    /* Not on the heap, which loops.c takes for the program's state. */
    struct threads *all =
        mmap(NULL, sizeof *all, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (all == MAP_FAILED || pthread_key_create(&all->ending_key, end_thread) != 0)
        return false;
    bool must_enter = !sim_thread()->is_inside;
    if (must_enter)
        sim_enter();
    this_rank()->threads = all;
    threads_prepare_handover();
    become(all->current = add_thread());
    if (must_enter)
        sim_leave();
    return true;
}

/* So that a trace shows them leaving their last region. */
void threads_finish(void)
{
    uint64_t end_ns = sim.clock_ns;
    bool is_awaited = false;
    FOR_EACH_THREAD(thread)
    {
        if (thread->is_pooled && thread->phase == THREAD_READY && threads()->concurrent == 0) {
            sim.clock_ns = MAX(sim.clock_ns, thread->activity.simulator.clock_ns);
            is_awaited = true;
        }
    }
    if (is_awaited && !threads_run_freely())
        scheduler_yield(ACTION_RESUME);
    sim.clock_ns = end_ns;
}

void threads_set_free(void)
{
    sim.slot->threads_run_freely = true;
    sim.job->has_threads = sim.job->has_free_threads = true;
}

void thread_adopt(void)
{
    threads_set_free();
    struct thread *self = add_thread();
    self->is_detached = true;
    become(self);
}

static void note_start(void)
{
    pthread_attr_t attributes;
    void *stack;
    size_t bytes;
    if (!thread_observer() || pthread_getattr_np(pthread_self(), &attributes) != 0)
        return;
    if (pthread_attr_getstack(&attributes, &stack, &bytes) == 0)
        thread_observer()->has_stack(stack, bytes);
    pthread_attr_destroy(&attributes);
}

static void *run_thread(void *record)
{
    struct thread *self = record;
    sim_thread()->is_inside = true;
    sim_thread()->scheduled = self;
    turn_await(self->wakeup);
    become(self);
    threads_acquire(self, AWAITS_THREAD);
    if (!self->is_pooled)
        thread_trace(THREAD_STARTS, (struct event){.tag = self->wait.other});
    note_start();
    computing_shorten_turns();
    sim_leave();
    return self->routine(self->argument);
}

/* The name of the file of code that the address lies in, or "" for the executable. */
static const char *library_of(const void *code)
{
    Dl_info found;
    struct link_map *module;
    return dladdr1(code, &found, (void **)&module, RTLD_DL_LINKMAP) ? basename(module->l_name) : "";
}

/* These spin on the processor's own clock, or go to the kernel without the C library. */
static bool waits_unseen(const char *library)
{
    return strstr(library, "omp") || strstr(library, "tbb") || strstr(library, "tsan");
}

void threads_count_concurrent(int change, bool is_programs)
{
    threads()->concurrent += change;
    if (sim.host->threads)
        sim.host->threads->count(threads()->concurrent, is_programs ? own_thread()->caller : NULL);
}

int thread_create(pthread_t *id, const pthread_attr_t *attributes, void *(*routine)(void *),
                  void *argument, bool is_pooled)
{
    static __typeof__(pthread_create) *create;
    /* Before glibc 2.34, libpthread may have been loaded ahead of us. */
    if (!create && !(create = (__typeof__(create))dlsym(RTLD_NEXT, "pthread_create")))
        create = (__typeof__(create))dlsym(RTLD_DEFAULT, "pthread_create");
    const char *library = is_pooled ? "" : library_of((const void *)routine);
    if (waits_unseen(library))
        threads_set_free();
    int detachment = PTHREAD_CREATE_JOINABLE;
    if (attributes)
        pthread_attr_getdetachstate(attributes, &detachment);
    sim.clock_ns += CREATION_NS;
    struct thread *thread = add_thread();
    thread->routine = routine;
    thread->argument = argument;
    thread->is_pooled = is_pooled;
    thread->is_detached = detachment == PTHREAD_CREATE_DETACHED;
    thread->wait.other = own_thread()->number;
    thread->wakeup = scheduler_new_wakeup();
    int error = create(id, attributes, run_thread, thread);
    if (error) {
        threads()->live--;
        discard(thread);
        threads_publish();
        return error;
    }
    thread->id = *id;
    sim.slot->threads_inside++;
    sim.job->has_threads = sim.job->settings.shares_cores = true;
    computing_shorten_turns();
    if (!is_pooled)
        threads_count_concurrent(1, !*library || strstr(library, "c++") || strstr(library, "omp") ||
                                        strstr(library, "asan") || strstr(library, "libmpi_"));
    threads_release(thread);
    event_queue_add(sim.clock_ns + chooser_noise_ns(), sim.rank, ACTION_RESUME, thread->wakeup);
    return 0;
}

struct thread *thread_find(pthread_t id)
{
    /* The id of a detached thread that has ended may be another's by now. */
    FOR_EACH_THREAD(thread)
    if (pthread_equal(thread->id, id) && !(thread->phase == THREAD_ENDED && thread->is_detached))
        return thread;
    return NULL;
}

bool thread_join(struct thread *thread, uint64_t timeout_ns)
{
    if (thread->phase != THREAD_ENDED && timeout_ns > 0 && !own_thread()->is_cancelled)
        threads_wait(thread, AWAITS_THREAD, thread->number, timeout_ns);
    bool has_ended = thread->phase == THREAD_ENDED;
    if (has_ended)
        threads_acquire(thread, AWAITS_THREAD);
    threads_end_wait();
    if (has_ended && thread->number > 0) {
        threads_count_concurrent(-1, false);
        discard(thread);
    }
    return has_ended;
}
