/* Point-to-point communication: sends, receives, and how they meet.
 *
 * Matching. A message carries an envelope: its communicator's context, its sender and its tag. It
 * goes to the earliest posted receive whose envelope agrees, where MPI_ANY_SOURCE and MPI_ANY_TAG
 * agree with anything. If there is none yet, it waits in the receiver's queue of unexpected
 * messages. Two messages from one sender that fit one receive never overtake each other. The device
 * does the matching: see libmpi_sim/device.h.
 *
 * Completion. A receive is complete when the data is in its buffer. A send is complete when its
 * buffer may be used again, which need not mean that the message has arrived. The four send modes
 * differ only in when that is. Say that rank 0 sends 8 bytes at time 0, and that rank 1 posts its
 * receive at time 5:
 *
 *   MPI_Ssend  returns after 5. It waits until the receive has been matched.
 *   MPI_Bsend  returns at 0. It copies the data to the attached buffer, and sends it from there.
 *   MPI_Rsend  is a mistake here. It is right only if the receive was posted first.
 *   MPI_Send   may act as either of the first two. Here it returns at 0, since 8 bytes are within
 *              the eager limit. With 1 MiB it returns after 5, which is why two ranks that both
 *              send first work with small messages and deadlock with large ones.
 *
 * Every operation is a request that is prepared, started and completed. MPI_Send does all three.
 * MPI_Isend does the first two, and leaves the third to MPI_Wait or MPI_Test (completion.c).
 * MPI_Send_init does only the first, and leaves the second to MPI_Start (request.c). */
#pragma once

#include "libmpi_sim/datatype/sampling.h"
#include "libmpi_sim/p2p/request.h"
#include "libmpi_sim/p2p/transfer.h"

enum start_time { START_NOW, START_LATER };

struct p2p_request {
    struct request request;
    struct typed_transfer typed;
    /* The copy in the attached buffer that stands in for a buffered send. */
    struct p2p_request *buffered_copy;
    bool is_null;      /* to or from MPI_PROC_NULL */
    bool borrows_room; /* a standard send that is treated as buffered needs no attached buffer */
    uintptr_t taken;   /* the device's name for the message, if a matched probe has taken it */
    uint64_t checksum; /* of the start of a nonblocking send's data, or 0 */
};

/* A message that a matched probe has taken out of the queue. */
struct taken_message {
    struct object object;
    struct comm *comm;
    struct arrival arrival;
};

/* The process whose message a finished receive took. */
static inline int transfer_sender(const struct transfer *receive, const struct comm *comm)
{
    return receive->process != ANY_RANK
               ? receive->process
               : group_process(comm->peers, receive->arrival.envelope.source);
}

/* p2p.c */
/* Reads the arguments of a standard send or of a receive. */
int p2p_prepare(struct p2p_request *self, bool is_send, const char *name, const void *buffer,
                MPI_Count count, struct datatype *type, int peer, int tag, struct comm *comm);
int p2p_check_apart(const struct p2p_request *send, const struct p2p_request *receive);
/* As p2p_start, for a transfer that is only a part of the active request `whole`. */
void p2p_start_part(struct p2p_request *self, struct request *whole, struct call_site caller);
int p2p_start(struct p2p_request *self);
int p2p_send(enum send_mode mode, const void *buffer, MPI_Count count, struct datatype *type,
             int dest, int tag, struct comm *comm);
int p2p_send_request(enum start_time start_time, enum send_mode mode, const void *buffer,
                     MPI_Count count, struct datatype *type, int dest, int tag, struct comm *comm,
                     MPI_Request *handle);
int p2p_receive(void *buffer, MPI_Count count, struct datatype *type, int source, int tag,
                struct comm *comm, MPI_Status *status);
int p2p_receive_request(enum start_time start_time, void *buffer, MPI_Count count,
                        struct datatype *type, int source, int tag, struct comm *comm,
                        MPI_Request *handle);
int p2p_receive_taken(void *buffer, MPI_Count count, struct datatype *type, MPI_Message *handle,
                      MPI_Status *status);
int p2p_receive_taken_request(void *buffer, MPI_Count count, struct datatype *type,
                              MPI_Message *handle, MPI_Request *request);
int p2p_exchange(const void *send_buffer, MPI_Count send_count, struct datatype *send_type,
                 int dest, int send_tag, void *receive_buffer, MPI_Count receive_count,
                 struct datatype *receive_type, int source, int receive_tag, struct comm *comm,
                 MPI_Status *status);
int p2p_exchange_in_place(void *buffer, MPI_Count count, struct datatype *type, int dest,
                          int send_tag, int source, int receive_tag, struct comm *comm,
                          MPI_Status *status);

/* p2p_request.c */
extern const struct request_class p2p_class;
/* A request on the heap that holds its communicator and datatype. */
struct p2p_request *p2p_request_copy(const struct p2p_request *original);
/* The same for one that is part of a larger structure. */
void p2p_request_fill(struct p2p_request *self, const struct p2p_request *original);
void p2p_request_clear(struct p2p_request *self);
int p2p_conclude(struct request *request, MPI_Status *status);
uint64_t p2p_count_posted(void);

/* short_send.c */
/* Sends a short, plainly correct message before any bookkeeping, if the device can. */
bool p2p_send_shortcut(struct call_site caller, const void *buffer, int count, MPI_Datatype type,
                       int dest, int tag, MPI_Comm comm);

/* monitoring.c: what the trace, MPI_T and a plain run's checks learn of a message. */
struct monitor {
    bool is_traced;
    struct sampler *sampler; /* or NULL. On the stack it would cost every rank a page. */
};

void monitor_before_start(struct monitor *monitor, struct p2p_request *self);
void monitor_after_start(struct monitor *monitor, struct p2p_request *self);
/* In its place, if the start fails. */
void monitor_end(const struct monitor *monitor);
/* For a send that will outlast the current call. */
void monitor_remember_data(struct p2p_request *self);
void monitor_completion(const struct p2p_request *self, const struct transfer *transfer);

/* receipt.c: judges a finished receive. */
int receipt_check(const struct typed_transfer *receive, const struct comm *comm);

/* probe.c */
int probe_blocking(int source, int tag, struct comm *comm, MPI_Status *status);
int probe_once(int source, int tag, struct comm *comm, int *flag, MPI_Status *status);
int probe_and_take_blocking(int source, int tag, struct comm *comm, MPI_Message *message,
                            MPI_Status *status);
int probe_for_message(enum patience patience, int source, int tag, struct comm *comm, int *flag,
                      MPI_Message *message, MPI_Status *status);
void probe_record_unanswered(void);

/* exchange.c */
int exchange_start(const void *send_buffer, MPI_Count send_count, struct datatype *send_type,
                   int dest, int send_tag, void *receive_buffer, MPI_Count receive_count,
                   struct datatype *receive_type, int source, int receive_tag, struct comm *comm,
                   MPI_Request *handle);
int exchange_start_in_place(void *buffer, MPI_Count count, struct datatype *type, int dest,
                            int send_tag, int source, int receive_tag, struct comm *comm,
                            MPI_Request *handle);

/* partitioned.c */
int partitioned_create(bool is_send, const void *buffer, int partitions, MPI_Count count,
                       struct datatype *type, int peer, int tag, struct comm *comm,
                       MPI_Request *handle);
int partitioned_ready_range(int first, int last, MPI_Request handle);
int partitioned_ready_list(int count, const int partitions[], MPI_Request handle);
int partitioned_has_arrived(MPI_Request handle, int partition, int *flag);
