/* What is noted of a message without changing its fate. */
#include <stdlib.h>
#include <sys/param.h>

#include "base/byte_runs.h"
#include "libmpi_sim/p2p/p2p.h"

/* The part of a send's buffer that an ordinary run can afford to watch. */
static uint64_t sample_of(const struct transfer *send)
{
    enum { SAMPLE_BYTES = 256 };
    int64_t bytes = send->scattered ? 0 : (int64_t)MIN(send->bytes, SAMPLE_BYTES);
    return byte_runs_checksum(&(struct byte_runs){(int64_t)send->data, bytes, 1, bytes});
}

static OUT_OF_LINE void sample_received(const struct p2p_request *self)
{
    const struct transfer *receive = &self->typed.transfer;
    sample_whole(SAMPLE_AFTER, receive->id, self->typed.stream,
                 (MPI_Count)MIN(receive->arrival.bytes, receive->bytes),
                 transfer_sender(receive, self->request.comm));
}

void monitor_end(const struct monitor *monitor)
{
    if (!monitor->sampler)
        return;
    free(process->spare_sampler);
    process->spare_sampler = monitor->sampler;
}

/* A buffer that goes with MPI_PROC_NULL holds nothing of note, but shows where an array ends. */
static OUT_OF_LINE void trace_start(struct monitor *monitor, const struct p2p_request *self)
{
    const struct transfer *transfer = &self->typed.transfer;
    if (!self->is_null)
        tracing_set_topic(TOPIC_MESSAGE, envelope_traced_context(transfer->envelope),
                          transfer->process, transfer->envelope.tag);
    if (!sampling_is_due())
        return;
    monitor->sampler = process->spare_sampler ?: allocate_unset(sizeof *monitor->sampler);
    process->spare_sampler = NULL;
    sample_begin(monitor->sampler, transfer->is_send ? SAMPLE_SENT : SAMPLE_BEFORE,
                 self->typed.stream);
    sample_add(monitor->sampler,
               (struct sampled_block){self->typed.stream, (MPI_Count)transfer->bytes,
                                      transfer->is_send ? process->host.rank : SOURCE_NONE,
                                      SOURCE_NONE, self->is_null ? SOURCE_NONE : transfer->process,
                                      false},
               1);
    if (self->is_null) {
        sample_record(monitor->sampler, 0);
        monitor_end(monitor);
    }
}

void monitor_before_start(struct monitor *monitor, struct p2p_request *self)
{
    const struct transfer *transfer = &self->typed.transfer;
    bool is_programs = !self->is_null && !transfer->is_hidden;
    if (is_programs && transfer->is_send) {
        process->messages_sent++;
        process->bytes_sent += transfer->bytes;
    }
    monitor->sampler = NULL;
    monitor->is_traced = is_programs && current_call->entry;
    if (current_call->entry && !transfer->is_hidden)
        trace_start(monitor, self);
}

void monitor_after_start(struct monitor *monitor, struct p2p_request *self)
{
    if (!monitor->is_traced)
        return;
    bool is_buffered = self->typed.transfer.mode == SEND_BUFFERED;
    self->request.transfer_id = (is_buffered ? self->buffered_copy : self)->typed.transfer.id;
    if ((self->request.is_sampled = monitor->sampler != NULL))
        sample_record(monitor->sampler, self->request.transfer_id);
    monitor_end(monitor);
}

void monitor_remember_data(struct p2p_request *self)
{
    if (self->typed.transfer.is_send && !self->is_null && !verify_is_on())
        self->checksum = sample_of(&self->typed.transfer);
}

/* Then the function whose variable the buffer was has returned. A check has seen that happen. */
static bool lies_below_call(const struct p2p_request *self)
{
    const struct transfer *own = &self->typed.transfer;
    return self->request.caller.word != current_call->caller.word &&
           (uintptr_t)own->data < (uintptr_t)current_call &&
           is_on_main_stack((uintptr_t)own->data) && is_on_main_stack((uintptr_t)current_call) &&
           own->bytes > 0 && !self->is_null && !own->cancelled && own->mode != SEND_BUFFERED &&
           !verify_is_on();
}

void monitor_completion(const struct p2p_request *self, const struct transfer *transfer)
{
    const struct transfer *own = &self->typed.transfer;
    if ((self->checksum && self->checksum != sample_of(own)) || lies_below_call(self))
        report_changed_buffer(self->request.caller, own->is_send ? USE_READ : USE_WRITE,
                              (uintptr_t)own->data);
    if (self->request.is_sampled && !transfer->is_send && !transfer->cancelled)
        sample_received(self);
}
