/* What ranks write down during a run: facts only, appended to shared memory.
 *
 * The tools turn the journal into findings and a trace afterwards, so it needs no stable format.
 * Appending is safe from several processes at once and from signal handlers. */
#pragma once

#include <stdatomic.h>
#include <stddef.h>

#include "base/phrase.h"
#include "job/event.h"
#include "model/finding_kind.h"
#include "model/thread_wait.h"

enum record_kind {
    RECORD_EVENT = 1,
    RECORD_MODULE,
    RECORD_HOST,
    RECORD_FINDING,
    RECORD_POSITION,
    RECORD_OPERATION,
    RECORD_COMMUNICATOR,
    RECORD_VISIT,
    RECORD_WILDCARD,
    RECORD_ABSENT_RESULT,
    RECORD_LABEL,
    RECORD_OUTPUT,
    RECORD_WORK,
    RECORD_TOPOLOGY,
    RECORD_SAMPLE, /* this and the next two are in job/sample_record.h */
    RECORD_BLOCK,
    RECORD_WINDOW,
    RECORD_PYTHON_SITE, /* this and the next three are in job/python_records.h */
    RECORD_EXCEPTION,
    RECORD_OBJECT,
    RECORD_UNCOUNTED,

    /* From here on they are in job/search_records.h. */
    RECORD_DECISION,
    RECORD_ALTERNATIVE,
    RECORD_RESOLUTION,
    RECORD_BUFFER,
    RECORD_SENT_ADDRESS,
    RECORD_FORTRAN_CALL,
    RECORD_ACCESS,
    RECORD_COMPLETION,
    RECORD_FRESH,
    RECORD_UNSET_USE,
    RECORD_OPERAND,
    RECORD_FILE, /* in job/file_records.h */
    RECORD_FILE_ACCESS,
    RECORD_OUTPUT_MARK,
    RECORD_KIND_COUNT
};

enum { RECORD_NAME_BYTES = 128, MOST_FRAMES = 24, MOST_PLACES = 2, MOST_TOPOLOGY_NUMBERS = 64 };

/* A file of code in a rank's address space. */
struct module_record {
    int32_t rank;
    uint64_t start, end, bias;
    char path[];
};

/* Where a real rank runs, and its clock's reading when all ranks had started. */
struct host_record {
    int32_t rank;
    uint64_t start_ns;
    char name[RECORD_NAME_BYTES];
};

struct place_record {
    int32_t rank;
    struct call_site caller;
    struct phrase detail;
};

struct finding_record {
    enum finding_kind kind;
    enum severity severity;
    uint64_t time_ns;
    int32_t cause; /* from model/cause.h */
    int32_t abort_code;
    int32_t place_count;
    struct place_record places[MOST_PLACES];
    struct phrase message, why, fix;
};

enum position_state {
    POSITION_IN_CALL,
    POSITION_POLLING,
    POSITION_COMPUTING,
    POSITION_CRASHED,
    POSITION_FINISHED, /* it called MPI_Finalize */
    POSITION_EXITED,   /* it left without */
    POSITION_TOO_LATE, /* it called MPI after MPI_Finalize */
    POSITION_BLOCKED,  /* outside MPI, until a sibling thread does something */
};

/* Where one thread of a rank was when it ended or was stopped. */
struct position_record {
    int32_t rank;
    uint16_t thread;
    enum position_state state;
    struct call_site call; /* the current MPI call, or else the last one */
    bool in_call;
    bool was_moving;    /* a real rank that had only just begun to wait, or has a free thread */
    bool is_in_session; /* which alone keeps MPI going */
    int32_t signal, exit_status;
    bool has_fault_address;
    uint64_t fault_address;
    bool near_stack_end;
    enum thread_wait_kind awaits; /* if it is blocked */
    int32_t other_thread;         /* that holds the lock or is to be joined, or NO_THREAD */
    uint64_t lock_taken_at;
    uint64_t time_ns;
    int32_t frame_count;
    uint64_t frames[MOST_FRAMES]; /* addresses within instructions, innermost first */
};

enum operation_kind {
    OPERATION_SEND,
    OPERATION_RECEIVE,
    OPERATION_PROBE,
    OPERATION_CONNECTION, /* waits for `peer`, or anyone, to do its side of connecting */
    OPERATION_LOCK,       /* waits for the lock on `peer`'s window */
    OPERATION_POST,       /* waits for `peer` to expose its window */
    OPERATION_COMPLETE,   /* waits for `peer` to end its access to this rank's window */
    OPERATION_ANSWER,     /* waits for `peer`'s side of a window to reply */
    OPERATION_PARTITION,  /* `bytes` partitions of a send are not ready; the first is `id` */

    OPERATION_COLLECTIVE, /* one of its transfers, with `peer` */
    OPERATION_UNRECEIVED, /* a message from `rank` that waits at `peer` */
    OPERATION_UNWAITED,   /* a request still active at MPI_Finalize */
    OPERATION_LOCK_HELD,  /* on `peer`'s window */
    OPERATION_PERSISTENT, /* persistent collective `id` has been started `starts` times */
    OPERATION_BACKLOG,    /* `bytes` counts the messages that wait; the oldest is from `peer` */
};

/* Something left unfinished. */
struct operation_record {
    int32_t rank, peer;
    enum operation_kind kind;
    uint16_t thread;
    bool awaited; /* the thread cannot go on without it */
    bool is_send;
    enum send_mode mode;
    enum protocol protocol;
    struct envelope envelope;
    uint64_t bytes;
    uint64_t id;     /* of the message, or the collective's number on its communicator */
    uint64_t starts; /* of a persistent collective, counting this one; else 0 */
    struct call_site caller;
};

struct communicator_record {
    int32_t rank;
    uint32_t context;
    uint64_t identity;
    uint64_t collectives_started;
    struct call_site last_collective;
    char name[RECORD_NAME_BYTES];
};

/* How often a rank made one call of the program. */
struct visit {
    struct call_site caller;
    uint64_t count;
};

struct visit_record {
    int32_t rank;
    struct visit visit;
};

/* What a receive from any rank asked for, and what it got. */
struct wildcard_match {
    struct envelope wanted, taken;
    struct call_site caller;
};

/* One of a rank's last few. */
struct wildcard_record {
    int32_t rank;
    struct wildcard_match match;
};

/* A rank that is not the root of a collective call read its result's buffer afterwards. */
struct absent_result_record {
    int32_t rank;
    struct call_site collective, reader;
};

enum label_kind { LABEL_COMMUNICATOR, LABEL_STATE, LABEL_COLOUR, LABEL_TEXT, LABEL_LOG_FILE };

/* A text of the program's. A state's key holds the numbers of its first and last event. */
struct label_record {
    int32_t rank;
    enum label_kind kind;
    uint64_t key;
    char text[];
};

/* A grid's size and period along each dimension, or the processes that a rank of a graph sends to.
 */
struct topology_record {
    int32_t rank, count;
    uint64_t identity; /* of its communicator */
    bool is_grid;
    int32_t numbers[MOST_TOPOLOGY_NUMBERS];
};

/* Some of what a rank printed between two of its EVENT_OUTPUTs. The launcher writes it. */
struct output_record {
    int32_t rank;
    uint32_t piece, bytes;
    char text[];
};

/* A sample of a rank's computing, or with no address, a sleep. */
struct work_record {
    int32_t rank;
    uint64_t time_ns, ns, return_address;
};

struct journal {
    _Atomic uint64_t used;
    _Atomic bool events_were_dropped, output_was_dropped;
};

struct journal_writer {
    struct journal *journal;
    uint64_t capacity;
};

/* Returns the copy, or NULL if there is no room. */
void *journal_append(const struct journal_writer *writer, enum record_kind kind, const void *record,
                     size_t bytes);

/* Returns the record at `*offset`, which starts at 0, and moves on; NULL at the end. */
const void *journal_next(const struct journal *journal, uint64_t capacity, uint64_t *offset,
                         enum record_kind *kind);
