/* What MPI's meaning needs from a machine: matched messages, waiting, and a clock.
 *
 * The simulator and the UCX module each fill in one struct device. Nothing above this interface
 * asks which of them it is using. */
#pragma once

#include "job/job.h"
#include "job/journal.h"
#include "libmpi_sim/explorer.h"
#include "libmpi_sim/interpreter.h"

/* What is known of a message at its receiver. */
struct arrival {
    struct envelope envelope;
    uint64_t bytes;
    /* The rest is zero where the device cannot carry it. */
    struct call_site caller;
    uint64_t signature;
    uint32_t element_type; /* the predefined datatype that it is made of, if only one */
    bool sent_too_early;   /* a ready send that began before its receive was posted */
    uintptr_t taken;       /* after a probe that takes it: the device's name for the message */
    uint32_t decision;     /* likewise for the controlled decision that matched it */
};

struct transfer;

/* Moves `bytes` of the data, from `offset` on, to (for a send) or from (for a receive) `packed`. */
typedef void scatter_function(struct transfer *transfer, uint64_t offset, void *packed,
                              uint64_t bytes);

/* One send or receive. It must stay where it is until `done`. */
struct transfer {
    struct envelope envelope;
    int process; /* the other side, or ANY_RANK */
    bool is_send;
    bool is_hidden; /* the library's own business, which traces and findings leave out */
    enum send_mode mode;
    uint8_t
        receives_awaited; /* by a collective since its last send, which gives a trace its rounds */
    void *data;           /* contiguous, unless there is a `scattered` */
    scatter_function *scattered;
    uint64_t bytes;
    struct call_site caller;
    uint64_t signature;
    uint32_t element_type;
    /* When controlled: the clock that travels with it, and that gains what its completion proves.
     */
    uint32_t *vector_clock;
    void (*when_done)(struct transfer *transfer); /* of a receive that is matched; may be NULL */

    /* Set by the device. */
    bool done, cancelled;
    enum protocol protocol;
    uint64_t id;
    uintptr_t device_data;
    int completions_left;   /* its own, and one for each answer to a cancel */
    struct arrival arrival; /* longer than `bytes` if the message did not fit */
};

static inline void transfer_set_done(struct transfer *transfer)
{
    transfer->done = true;
    if (transfer->when_done)
        transfer->when_done(transfer);
}

/* The messages that wait at a rank for a receive. */
struct backlog {
    uint64_t messages, buffered_bytes;
};

struct device {
    bool runs_in_parallel;
    bool is_unguarded; /* enter and leave have nothing to do at present, and may be skipped */
    const struct explorer *explorer; /* NULL in an ordinary run */

    /* Called from MPI_Init. A device that another launcher started fills in the job's size. */
    void (*start)(bool concurrent_threads);
    /* Called from MPI_Finalize. No rank needs this one's help afterwards. */
    void (*finish)(void);

    /* Every call below is made between these two, by one thread at a time. */
    void (*enter)(void);
    void (*leave)(void);

    void (*send)(struct transfer *transfer);
    /* A standard send with no transfer to follow, if it can end on the spot. May be NULL. */
    bool (*send_at_once)(uint32_t context, int source, int tag, int process, const void *data,
                         uint64_t bytes);
    /* `taken` is 0, or names the message that a probe took. */
    void (*receive)(struct transfer *transfer, uintptr_t taken);
    bool (*probe)(struct envelope wanted, bool take, struct arrival *arrival);
    /* May reopen a send that was done. Whether it worked is known once the transfer is done. */
    void (*cancel)(struct transfer *transfer);

    /* Makes what progress it can without waiting. */
    void (*poll)(void);
    /* Returns after `transfers` more are done or, with 0, after anything that a probe could see.
     * It may return sooner. Other threads can enter meanwhile. */
    void (*wait)(int transfers);
    /* Ends the wait of every other thread, because something besides a transfer has finished. */
    void (*wake)(void);

    /* Accounts for work that the library did for the program, such as a copy. */
    void (*spend)(uint64_t copied_bytes);
    void (*spend_on_file)(uint64_t accesses, uint64_t bytes);
    /* While this is on, the host's `serve` is called when messages come and the rank is elsewhere.
     */
    void (*serve_while_away)(bool is_wanted);
    struct backlog (*backlog)(void);
    /* Returns the first of the new processes, or -1. */
    int (*spawn)(int count, const struct spawn_command commands[], struct phrase *problem);
    enum name_outcome (*use_name)(enum name_action action, const char *name,
                                  char value[NAMED_VALUE_BYTES]);
    /* Zeroed memory, the same for the `users` ranks that give this key. May be NULL. */
    void *(*share)(uint64_t key, uint64_t bytes, int users);
    void (*unshare)(void *memory);
    uint32_t (*choose)(enum choice choice, uint32_t alternatives);
    /* For stamping events; reading it takes no time. */
    uint64_t (*now_ns)(void);

    /* These may be called outside enter and leave. */
    const char *(*processor_name)(void);
    /* The program is about to read MPI_Wtime. May be NULL. */
    void (*note_timer)(void);
    /* Whether the wait that is being interrupted had lasted too briefly to mean anything. */
    bool (*was_moving)(void);
    /* Writes down the messages that wait for this rank, unless the device does so by itself. */
    void (*record_unreceived)(void);
    /* The run is being stopped, and the calling thread is still where it was. May be NULL. */
    void (*note_stop)(void);
    /* Writes down where the threads are that are in no MPI call, or else returns false. May be
     * NULL.
     */
    bool (*record_threads)(void);
    /* This rank cannot go on; the job will end with `status` unless another rank failed earlier. */
    void (*abort)(int status);
    /* The process is ending of its own accord. It has entered, and will not leave. */
    void (*exit)(int status);
};

/* Is told what the program does to files through the C library. */
struct file_observer {
    /* `stream` may be NULL, and `code` is where the call returns to. */
    void (*opened)(int descriptor, FILE *stream, int flags, const void *code);
    void (*will_move)(int descriptor, bool flushes);
    void (*has_moved)(int descriptor);
    void (*will_close)(int descriptor);
    /* The offset is negative if it was the descriptor's own. */
    void (*wrote)(int descriptor, const void *data, int64_t bytes, int64_t offset);
};

/* Is told what orders a rank's threads. */
struct thread_observer {
    void (*will_switch)(void);
    /* As in thread_services.h. */
    void (*release)(const void *key);
    void (*acquire)(const void *key);
    void (*forget)(const void *key);
    /* So many threads have not been joined, or teams have not ended. `caller` is where the program
     * has just started one, or NULL. */
    void (*count)(int concurrent, const void *caller);
    void (*has_stack)(const void *start, size_t bytes);
    bool (*is_in_program)(const void *code);
    /* Whether only the main thread may call MPI. */
    bool (*is_funneled)(void);
};

/* What a device is given. */
struct device_host {
    int rank;
    struct job *job;
    struct job_rank *slot;
    struct journal_writer journal;
    void *arena;
    uintptr_t stack_top;         /* of the main thread */
    void *device_state;          /* for the device to hang its part of the rank from */
    const char *job_folder;      /* see JOB_FOLDER_VARIABLE; may be NULL */
    const char *first_namespace; /* see SPAWNED_VARIABLE; NULL in the first world */
    /* Moves on what runs in the background. The caller has entered. */
    void (*serve)(void);
    bool (*has_background_work)(void);
    /* Called when a rank that runs in parallel with others has waited or polled for a while. */
    void (*use_idle_time)(void);
    /* Says where this rank is and ends the process. Called from wait or poll once `stop_now` is
     * set, or when the device finds that the run cannot go on. */
    void (*stop)(void);
    /* Reports a fault of the machinery itself, and ends the job. */
    void (*give_up)(struct phrase problem);
    /* The process that sent one of the program's own messages, or ANY_RANK if that is unknown. */
    int (*sender_of)(struct envelope envelope);
    uint16_t (*thread_number)(void);
    void (*number_thread)(uint16_t number);
    /* Adds the calling thread's frames. */
    void (*take_frames)(struct position_record *position);
    const struct thread_observer *threads; /* NULL outside a check */
    const struct file_observer *files;     /* likewise */
    const struct interpreter *interpreter; /* NULL unless the program is in Python */
};

static inline void host_trace(const struct device_host *host, const struct event *event)
{
    if (host->job->settings.traced)
        journal_append(&host->journal, RECORD_EVENT, event, sizeof *event);
}

typedef const struct device *device_open_function(const struct device_host *host);

#define REAL_DEVICE_FILE "device-ucx.so"
#define REAL_DEVICE_SYMBOL "mpisim_open_real_device"

device_open_function sim_open;
/* For a light rank, whose host is a copy of the one that was opened. */
const struct device *sim_open_copy(struct device_host *host);
void sim_await_first_turn(void);
void sim_wipe_stack(void);
