/* One-sided communication, built on messages once for both devices.
 *
 * An origin keeps its transfers until a call obliges it to send them, as control messages. Each
 * rank's side of a window runs in the background and answers the control messages that come.
 */
#pragma once

#include "job/sample_record.h"
#include "libmpi_sim/coll/op.h"
#include "libmpi_sim/comm/constructors.h"
#include "libmpi_sim/objects/info.h"
#include "libmpi_sim/p2p/request.h"
#include "libmpi_sim/p2p/transfer.h"

enum control_kind {
    CONTROL_PUT,
    CONTROL_GET,
    CONTROL_ACCUMULATE,
    CONTROL_FETCH, /* gets, then accumulates */
    CONTROL_SWAP,  /* gets, then puts if the comparison holds */
    CONTROL_FLUSH,
    CONTROL_UNLOCK,
    CONTROL_COMPLETE,
    CONTROL_ANSWER, /* to any of the three above: all that came before it has been dealt with */
    CONTROL_LOCK_SHARED,
    CONTROL_LOCK_EXCLUSIVE,
    CONTROL_GRANT,
    CONTROL_POST,
};

enum { TAG_CONTROL = 0, INLINE_BODY_BYTES = 2048 };

/* `count` runs of the target's window. */
struct stretch {
    int64_t offset, bytes, count, stride;
};

/* A transfer's body is its stretches and then its data. A long one is a message of its own. */
struct control_message {
    alignas(16) enum control_kind kind;
    int32_t tag;             /* of the body; the reply has the next */
    int32_t operation;       /* in a post: its assertion */
    uint32_t unit;           /* the predefined datatype that an accumulate works on */
    bool may_wait;           /* until the target closes its epoch */
    bool is_fenced;          /* its epoch is not from a lock or a start */
    uint64_t fences;         /* that the origin has passed */
    uint64_t id;             /* in a post: its stamp */
    struct call_site caller; /* in an answer: a transfer that missed the attached memory */
    int64_t stretch_count, bytes, data_bytes;
};

static inline size_t body_bytes_of(const struct control_message *control)
{
    return (size_t)control->stretch_count * sizeof(struct stretch) + (size_t)control->data_bytes;
}

/* A control message on the heap, on its way out or waiting to land. */
struct packet {
    STAILQ_ENTRY(packet) link;
    int rank;
    struct window *window; /* while its tail is on the way there */
    struct transfer head, tail;
    struct control_message control;
    char body[];
};

static inline const struct stretch *stretches_of(const struct packet *packet)
{
    return (const struct stretch *)packet->body;
}

STAILQ_HEAD(packet_list, packet);
STAILQ_HEAD(access_list, access);

enum { OPEN_AT_ORIGIN = 1, OPEN_AT_TARGET = 2 };

struct post {
    struct call_site caller;
    uint64_t stamp; /* see verify_own_stamp */
    bool is_unchecked;
};

/* What this rank knows of another member of the window. */
struct member_state {
    int rank;
    MPI_Aint size;
    MPI_Aint unit_bytes;
    char *shared_base;

    /* As a target of this rank. */
    struct access_list unsent, fetching;
    int since_flush;
    bool needs_flush, awaits_grant, is_started, lock_is_unchecked;
    int lock; /* the kind that is held, or 0 */
    struct call_site locked_at;
    int answers_due, posts_unused;
    struct post post;  /* its latest */
    int open_accesses; /* that a controlled run has yet to record as complete */
    uint32_t last_issued_at;
    bool lock_is_unproven; /* a library might not have taken it yet */

    /* As an origin. */
    bool is_exposed_to;
    int lock_wanted, next_in_line;
    struct call_site lock_asked_at, stray_transfer;
};

enum window_condition { AWAIT_FETCHES, AWAIT_ANSWERS, AWAIT_GRANTS, AWAIT_POSTS, AWAIT_COMPLETES };

/* A wait for the members from `first` up to `end`. */
struct window_wait {
    struct request request;
    struct window *window;
    enum window_condition condition;
    int first, end;
};

struct attachment {
    struct attachment *next;
    uintptr_t start;
    MPI_Aint size;
};

struct window {
    struct object object;
    struct comm *comm;
    int flavor, unit_bytes; /* as attributes */
    void *base, *shared_segment;
    MPI_Aint size;
    struct attachment *attachments;
    struct info *hints;
    struct table *shapes;
    struct member_state **members; /* that this rank has had to do with, in order */
    int64_t members_known, members_capacity;
    bool is_internal; /* the library's own, and so in no trace */
    LIST_ENTRY(window) link;
    enum {
        WATCH_NOT_BEGUN,
        WATCH_GOING_ON,
        WATCH_GIVEN_UP
    } watch; /* of its values, for the trace */
    unsigned char seen[WINDOW_SAMPLE_BYTES];

    uint64_t fences;
    bool fence_is_open, is_started, is_exposed, is_locked_whole;
    int locks_held;
    struct call_site epoch_opened_at, locked_after_fence, unfenced_transfer, stray_transfer;
    /* By the parity of `fences`, since an origin may be one fence ahead. */
    struct call_site no_put_asserted_at[2];
    struct call_site posted_no_put_at, stored_at;
    struct window_wait exposure;
    struct call_site lost_at; /* where the program gave up the memory */
    bool was_freed, may_be_polling, has_synchronised;

    struct request server;
    struct transfer inbox;
    struct {
        struct control_message control;
        char body[INLINE_BODY_BYTES];
    } received;
    struct packet *arriving; /* whose body is still to come */
    struct packet_list outgoing, unlanded;
    size_t unlanded_bytes;
    int lock_holders, first_in_line, overtakers;
    bool lock_is_exclusive;
};

static inline int window_member_count(const struct window *window)
{
    return window->comm->group->size;
}

/* members.c */
struct window_shape {
    MPI_Aint size, unit_bytes;
};
/* Collective. */
void members_gather(struct window *window, struct window_shape own);
void members_free(struct window *window);
/* Where the member's part of a shared window starts. */
size_t members_bytes_before(const struct window *window, int rank);
/* The last, if none has any. */
int members_first_with_memory(const struct window *window);
struct member_state *members_find_or_add(struct window *window, int rank);
/* The first from `rank` on, or the number of members. */
int members_next_known(const struct window *window, int rank);

/* In a large window, a member has no state until this asks for it. */
static inline struct member_state *window_member(const struct window *window, int rank)
{
    return window->members_known == window_member_count(window)
               ? window->members[rank]
               : members_find_or_add((struct window *)window, rank);
}

/* Leaves out only members with which nothing is going on. */
#define FOR_EACH_KNOWN_MEMBER(rank, window, first, end)              \
    for (int rank = members_next_known(window, first); rank < (end); \
         rank = members_next_known(window, rank + 1))

/* window.c */
int check_window(const char *name, MPI_Win handle, struct window **window);
int check_target(const char *name, int rank);
/* Collective. Keeps a reference to `comm`, which must be private. */
struct window *window_open(struct comm *comm, int flavor, void *base, MPI_Aint size,
                           MPI_Aint unit_bytes);
/* Collective. */
void window_close(struct window *window);
int window_create(int flavor, void *base, MPI_Aint size, MPI_Aint unit_bytes, struct info *hints,
                  struct comm *comm, MPI_Win *created);
int window_allocate(int flavor, MPI_Aint size, MPI_Aint unit_bytes, struct info *hints,
                    struct comm *comm, void *base, MPI_Win *created);
int window_free(MPI_Win *handle);
int window_attach(struct window *window, void *base, MPI_Aint size);
int window_detach(struct window *window, const void *base);
int window_shared_query(struct window *window, int rank, MPI_Aint *size, struct numbers unit_bytes,
                        void *base);
int window_get_attribute(struct window *window, int key, void *value, int *flag);

/* packets.c */
struct packet *packet_new(int rank, struct control_message control);
void packet_send(struct window *window, struct packet *packet);
void control_send(struct window *window, int rank, enum control_kind kind);
/* Starts a transfer whose data has been set. */
void window_transfer(struct window *window, struct transfer *transfer, int rank, int tag);
/* Returns whether all have left. */
bool packets_reap(struct window *window);

/* events.c */
void epoch_trace(struct window *window, enum epoch_change step, int rank);
void window_trace(const struct window *window, int peer_rank, struct event event);
/* Just before a transfer takes effect at its target, and just after. */
void landing_trace_before(struct window *window, const struct packet *packet);
void landing_trace(struct window *window, const struct packet *packet, enum landing landing);

/* server.c */
void server_start(struct window *window);
void server_stop(struct window *window);

/* landing.c */
/* Takes over the packet. */
void landing_accept(struct window *window, struct packet *packet);
/* Lands what was sent before its origin had passed this many fences. */
void landing_catch_up(struct window *window, uint64_t fences);

/* access.c. Without a `request` the transfer is completed by a synchronising call. */

/* MPI lets a transfer wait for its flush. Other libraries do not, and mpi4py's mutex relies on that
 * for an update of its own window, and for one whose answer it polls for. */
static inline bool access_is_prompt(void)
{
    return settings()->real || process->other_abi;
}

void access_send_all(struct window *window, int rank);
bool access_is_fetching(struct window *window, int rank);
int access_put(const void *buffer, MPI_Count count, struct datatype *type, int rank,
               MPI_Aint displacement, MPI_Count target_count, struct datatype *target_type,
               struct window *window, MPI_Request *request);
int access_get(void *buffer, MPI_Count count, struct datatype *type, int rank,
               MPI_Aint displacement, MPI_Count target_count, struct datatype *target_type,
               struct window *window, MPI_Request *request);
int access_accumulate(const void *buffer, MPI_Count count, struct datatype *type, int rank,
                      MPI_Aint displacement, MPI_Count target_count, struct datatype *target_type,
                      struct op *op, struct window *window, MPI_Request *request);
int access_get_accumulate(const void *buffer, MPI_Count count, MPI_Datatype type, void *result,
                          MPI_Count result_count, struct datatype *result_type, int rank,
                          MPI_Aint displacement, MPI_Count target_count,
                          struct datatype *target_type, struct op *op, struct window *window,
                          MPI_Request *request);
int access_fetch_and_op(const void *buffer, void *result, struct datatype *type, int rank,
                        MPI_Aint displacement, struct op *op, struct window *window);
int access_compare_and_swap(const void *buffer, const void *compare, void *result,
                            struct datatype *type, int rank, MPI_Aint displacement,
                            struct window *window);

/* waiting.c */
enum reach { REACH_ORIGIN, REACH_TARGET };
void window_wait_begin(struct window_wait *wait, struct window *window,
                       enum window_condition condition, int first, int end);
void window_await(struct window *window, enum window_condition condition, int first, int end);
/* Sends a member's transfers, and then `closing`, unless that is a flush that nothing needs. */
void window_send_through(struct window *window, int rank, enum control_kind closing);
/* Waits for the answers, and returns the error of a transfer that they complain of. */
int window_await_answers(struct window *window, int first, int end);

/* epoch_checks.c */
struct epoch_conflict {
    struct phrase problem, why, fix;
    struct place_record rule, deed; /* the call that rules something out, and what happens anyway */
};

/* Warns once for each pair of places. */
void epoch_warn_of(struct epoch_conflict conflict);
int epoch_check_assertion(int assertion, int allowed);
int epoch_check_covers(const struct window *window, int rank, bool has_request);
int epoch_check_none_open(const struct window *window, bool allows_locks, bool allows_exposure);
int epoch_fail(struct phrase problem, struct phrase fix);
void epoch_warn_of_those_left_open(void);

/* assertions.c */
void assertion_check_no_put(const struct window *window, const struct packet *packet);
/* Holds a start against the post of one of its targets. */
void assertion_check_no_check(const struct window *window, int rank, int assertion);

/* active_target.c */
int epoch_fence(int assertion, struct window *window);
int epoch_post(struct group *group, int assertion, struct window *window);
int epoch_start(struct group *group, int assertion, struct window *window);
int epoch_complete(struct window *window);
int epoch_wait(struct window *window);
int epoch_test(struct window *window, int *flag);

/* passive_target.c */
/* Takes the lock that MPI_Win_lock_all has put off, if it did. */
void epoch_lock_if_put_off(struct window *window, int rank);
int epoch_lock(int kind, int rank, int assertion, struct window *window);
int epoch_unlock(int rank, struct window *window);
int epoch_lock_all(int assertion, struct window *window);
int epoch_unlock_all(struct window *window);
int epoch_flush(enum reach reach, int rank, struct window *window);
int epoch_flush_all(enum reach reach, struct window *window);
int epoch_sync(struct window *window);
