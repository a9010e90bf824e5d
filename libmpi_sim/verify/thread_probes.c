/* A probe and then a receive, where another thread can take the message in between. */
#include "libmpi_sim/verify/threads.h"

#include <string.h>

#include "base/hash.h"

static void report_theft(struct deed probe, struct deed thief)
{
    if (!finding_is_first(hash_pair(probe.caller.word, FINDING_RACE)))
        return;
    struct finding_record finding =
        finding_of_threads(FINDING_RACE,
                           phrase("another thread can receive the message that %s has found",
                                  function_name(probe.caller.function)),
                           probe.caller, thief);
    finding.places[0].detail = phrase("thread %d finds a message, and then receives", probe.thread);
    finding.places[1].detail = phrase("thread %d can receive it in between", thief.thread);
    finding.why =
        phrase("a probe leaves the message in the queue. The receive that follows may then "
               "get another, of another size, or none.");
    finding.fix = phrase("use MPI_Mprobe and MPI_Mrecv, which keep the message for one thread.");
    report(&finding);
}

static bool is_rival(const struct deed *deed)
{
    return deed->epoch && is_concurrent(deed->thread, deed->epoch);
}

void verify_message_probed(struct envelope found)
{
    if (!threads_are_compared())
        return;
    struct followed_thread *all = thread_checks()->threads, *self = &all[own_slot()];
    self->probe = (struct message_deed){deed_here(current_call->caller), found};
    self->rival = (struct deed){0};
    for (const struct followed_thread *other = all; other < all + THREAD_SLOTS; other++)
        for (const struct message_deed *at = other->receives; at < other->receives + KEPT_RECEIVES;
             at++)
            if (is_rival(&at->deed) && envelope_matches(at->envelope, found))
                self->rival = at->deed;
}

static void remember(struct followed_thread *self, struct message_deed receive)
{
    struct message_deed *place = self->receives;
    for (struct message_deed *at = place; at < self->receives + KEPT_RECEIVES; at++) {
        place = at->deed.epoch < place->deed.epoch ? at : place;
        if (memcmp(&at->envelope, &receive.envelope, sizeof at->envelope) == 0) {
            place = at;
            break;
        }
    }
    *place = receive;
}

/* A thread that receives after another's probe was handed the message. */
static void compare_with(struct followed_thread *other, struct message_deed receive)
{
    if (other->probe.deed.epoch && envelope_matches(receive.envelope, other->probe.envelope)) {
        if (is_rival(&other->probe.deed))
            other->rival = receive.deed;
        else
            other->probe.deed.epoch = 0;
    }
    if (is_rival(&other->probed_receive.deed) &&
        envelope_matches(receive.envelope, other->probed_receive.envelope))
        report_theft((struct deed){other->probed_receive.deed.thread, 0, other->probed_at},
                     receive.deed);
}

void thread_probes_note_receive(struct envelope wanted)
{
    enum function function = function_plain(current_call->caller.function);
    if (!threads_are_compared() || process->advancing_background || function == FUNCTION_MRECV ||
        function == FUNCTION_IMRECV)
        return;
    struct followed_thread *all = thread_checks()->threads, *self = &all[own_slot()];
    struct message_deed receive = {deed_here(current_call->caller), wanted};
    for (struct followed_thread *other = all; other < all + THREAD_SLOTS; other++)
        if (other != self)
            compare_with(other, receive);
    remember(self, receive);
    if (!self->probe.deed.epoch || !envelope_matches(wanted, self->probe.envelope))
        return;
    if (self->rival.epoch)
        report_theft(self->probe.deed, self->rival);
    self->probed_receive = (struct message_deed){receive.deed, self->probe.envelope};
    self->probed_at = self->probe.deed.caller;
    self->probe.deed.epoch = 0;
}
