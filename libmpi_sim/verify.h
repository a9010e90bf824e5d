/* All that only `mpisim check` needs, as the rest of the library calls it. verify/ implements it,
 * and rma/verify_windows.h has the part for windows. Outside a check these calls do nothing. */
#pragma once

#include "libmpi_sim/device.h"
#include "mpi.h"

struct attached_buffer;
struct call;
struct comm;
struct file;
struct file_access;
struct object;
struct p2p_request;
struct plan;
struct request;
struct stream;

enum { LARGEST_PORTABLE_TAG = 32767 };

void verify_open(void);
bool verify_is_on(void);
void verify_initialized(void);
void verify_large_tag(const char *name, int tag);
void verify_handles_are_freed(void);
void verify_call_begins(const struct call *call);
void verify_call_ends(const struct call *call);
void verify_other_thread_calls(void);
/* MPI's rules for what several threads do to one object. */
void verify_handle_used(const struct object *object);
void verify_handle_freed(const struct object *object);
void verify_collective_call(const struct comm *comm);
void verify_request_variable(const MPI_Request *variable);
void verify_message_probed(struct envelope found);
/* The report will say that this was not checked. */
void verify_note_unchecked(enum unchecked_part part);

/* Holds a buffer against its variable or allocation, which `anchor` points into. */
void verify_buffer(const char *name, const void *anchor, struct stream stream, MPI_Count bytes);
/* The next buffer has a share for each of so many ranks. */
void verify_shares(int ranks);
void verify_array(const char *name, const void *array, MPI_Count length, size_t entry_bytes);
void verify_processor_name(const char *room, size_t name_bytes);
/* For memory that an MPI call gives to the program. */
void verify_allocated(void *memory, size_t bytes, struct call_site caller);

/* Memory that the program is given, and that has no value. */
void verify_fresh(void *memory, size_t bytes, struct call_site caller);
/* The current call does not set this, although the program may think so. */
void verify_left_unset(enum unset_use use, const void *address);
/* Arguments in which no unset value is innocent. */
void verify_input(const int values[], int count);
void verify_operand(struct stream stream, MPI_Count count);

enum use { USE_READ, USE_WRITE };
/* The current call owns the memory until it ends, or until the request that it starts does. */
void verify_claim(struct stream stream, MPI_Count bytes, enum use use);
/* The same for memory that stays claimed until verify_claim_ends. `owner` is any address. */
void verify_claim_for(const void *owner, struct stream stream, MPI_Count bytes, enum use use);
void verify_claim_ends(const void *owner);
/* A plain run can find this mistake too, by a checksum or by where the buffer lies. */
void report_changed_buffer(struct call_site owner, enum use use, uintptr_t address);

/* Starts (1) or ends (-1) the watch on a part of the attached buffer. */
void verify_attached_room(const struct attached_buffer *buffer, int64_t offset, int64_t bytes,
                          int change);
/* Stops the program if the buffer's memory has gone. */
void verify_attached_buffer(const struct attached_buffer *buffer);

void verify_request_starts(struct request *request);
/* Before it is marked so. */
void verify_request_will_be_awaited(const struct request *request);
void verify_request_awaited(const struct request *request);
/* The program learns that it is complete. */
void verify_request_complete(struct request *request);
/* Its completion will prove all that the calling thread has done so far. */
void verify_request_advances(struct request *request);
void verify_request_abandoned(const struct request *request);
void verify_request_ends(struct request *request);
/* The vector clock that travels with the request's transfers, or NULL. */
uint32_t *verify_clock_of(const struct request *request);

void verify_message_starts(struct p2p_request *self);
void verify_message_restarts(const struct p2p_request *self);
/* For a transfer that is one part of a request, and may start later than that did. */
void verify_part_starts(struct request *whole, struct transfer *part);
void verify_only_send_is_left(struct request *whole, struct transfer *send);
void verify_received(const struct transfer *receive);

/* `number` tells the call from all others on its communicator. With no `plan`, it moves no data. */
void verify_collective_starts(struct request *request, const struct plan *plan, uint64_t number);
/* Both say whether it is held back for ranks that have yet to make the call. The second is for a
 * collective that has nothing else left to do. */
bool verify_collective_is_held(const struct request *request);
bool verify_collective_must_wait(struct request *request);
void verify_in_place(const struct comm *comm, const struct collective_call *call);
/* Only in a check: as collective_table_enter, but no comparison is ever missed. */
bool verify_enter_collective(const struct comm *comm, const struct collective_entry *own,
                             struct collective_entry *earlier);

void verify_file_opened(struct file *file);
void verify_file_access(const struct file_access *access);

enum patience { BLOCKING, POLLING };
enum { PICKED_NOTHING = -1, PICKED_AS_USUAL = -2 };
/* Which of the requests a call completes. With `needs_all`, any index means all of them. */
int verify_pick_request(enum patience patience, bool needs_all, int count,
                        const MPI_Request handles[]);
/* After one was picked: whether the call completes a further one that it could. */
bool verify_pick_another(void);
/* The process whose message a probe sees. */
int verify_pick_sender(enum patience patience, struct envelope wanted);
/* After one was picked: where it had sent that message. */
void verify_probe_found(struct call_site sender);
