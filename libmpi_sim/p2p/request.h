/* Requests of every kind, and the progress that finishes them. */
#pragma once

#include "libmpi_sim/objects/comm.h"
#include "libmpi_sim/runtime/tracing.h"

struct request;

struct request_class {
    /* Starts an inactive request again. NULL if it cannot be persistent. */
    int (*start)(struct request *request);
    /* Moves the request on. Returns 0 once it is complete, else at least how many more transfers
     * must finish first. */
    int (*outstanding)(struct request *request);
    /* Fills in the status of a complete request, and returns its error. */
    int (*conclude)(struct request *request, MPI_Status *status);
    /* Writes down each unfinished transfer, starting from `record`. May be NULL. */
    void (*describe)(struct request *request, struct operation_record record);
    /* NULL if it can be neither cancelled nor freed while active. */
    int (*cancel)(struct request *request);
    /* Runs when the program is finished with the request. May be NULL. */
    int (*retire)(struct request *request);
};

struct request {
    struct object object;
    const struct request_class *class;
    struct comm *comm;
    struct call_site caller;
    bool persistent, active, in_background;
    bool awaited; /* by `awaiting_thread`, in a wait or in its latest poll */
    bool was_only_polled;
    bool is_seen_complete; /* by MPI_Request_get_status, which leaves it to be freed */
    uint16_t awaiting_thread;
    int listed_at;   /* in the last array that it was found in */
    bool is_counted; /* as pending, by a trace */
    bool is_sampled;
    uint64_t transfer_id;              /* in a traced run, of its only transfer; else 0 */
    uint64_t second_transfer_id;       /* if it has a handle, and two transfers */
    struct verified_request *verified; /* NULL outside a check */
    TAILQ_ENTRY(request) link, background_link;
};

void request_activate(struct request *request, const struct request_class *class,
                      struct comm *comm);
void request_deactivate(struct request *request);

/* NULL for a null handle or an inactive persistent request, which are complete by definition. */
static inline struct request *request_if_active(MPI_Request handle)
{
    struct request *request = object_find(handle, HANDLE_REQUEST);
    return request && request->active ? request : NULL;
}

static inline int request_outstanding(struct request *request)
{
    return request->class->outstanding(request);
}

/* Turns the reference to an active request into a handle for the program. */
MPI_Request request_export(struct request *request);
OUT_OF_LINE void request_trace_awaited(const struct request *request);

static inline void request_mark_awaited(struct request *request)
{
    verify_request_will_be_awaited(request);
    request->awaited = true;
    request->was_only_polled = current_call->flags & CALL_POLLS;
    request->awaiting_thread = current_call->thread;
    if (current_call->entry)
        request_trace_awaited(request);
    verify_request_awaited(request);
}

/* Waits, concludes and deactivates. */
int request_finish(struct request *request, MPI_Status *status);

/* progress.c */
/* From now on every wait and poll advances it. */
void request_run_in_background(struct request *request);
void request_leave_background(struct request *request);
/* Moves on the requests in the background, as far as what has already happened allows. */
void progress_advance(void);
/* The same, outside any call of the program's. */
void progress_serve(void);
bool progress_has_work(void);
void progress_poll(void);
/* `transfers` is as for the device's wait. */
void progress_wait(int transfers);

void request_record_unfinished(void);
void request_record_unwaited(void);

int request_start(int count, MPI_Request handles[]);
int request_free(MPI_Request *handle);
int request_cancel(MPI_Request *handle);

/* completion.c */
int completion_wait(MPI_Request *handle, MPI_Status *status);
int completion_test(MPI_Request *handle, int *flag, MPI_Status *status);
int completion_peek(MPI_Request handle, int *flag, MPI_Status *status);
/* Polls once, and says whether the request is complete. It stays active. */
bool completion_poll(MPI_Request handle);
int completion_peek_all(int count, const MPI_Request handles[], int *flag, MPI_Status *statuses);
int completion_peek_any(int count, const MPI_Request handles[], int *index, int *flag,
                        MPI_Status *status);
int completion_peek_some(int count, const MPI_Request handles[], int *finished, int indices[],
                         MPI_Status *statuses);
int completion_wait_all(int count, MPI_Request handles[], MPI_Status *statuses);
int completion_all(enum patience patience, int count, MPI_Request handles[], int *flag,
                   MPI_Status *statuses);
int completion_wait_any(int count, MPI_Request handles[], int *index, MPI_Status *status);
int completion_any(enum patience patience, int count, MPI_Request handles[], int *index, int *flag,
                   MPI_Status *status);
int completion_some(enum patience patience, int count, MPI_Request handles[], int *finished,
                    int indices[], MPI_Status *statuses);

/* generalized.c */
int generalized_start(MPI_Grequest_query_function *query, MPI_Grequest_free_function *release,
                      MPI_Grequest_cancel_function *on_cancel, void *state, MPI_Request *handle);
int generalized_complete(MPI_Request handle);
