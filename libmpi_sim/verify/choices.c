/* Lets the explorer decide which request a call completes, and which message a probe sees. */
#include "base/single_threaded.h"
#include "libmpi_sim/verify/verifier.h"

/* A loop could poll in vain any number of times, so only a line's first poll may miss by choice. */
static bool is_first_poll_here(void)
{
    return key_set_add(&verifier()->polling_sites,
                       current_call->caller.word + current_call->thread);
}

/* An actor has one offer, so threads that count as one cannot make them side by side. */
static bool can_offer(void)
{
    return !current_call->outer &&
           (process->thread_level != MPI_THREAD_MULTIPLE || is_single_threaded() ||
            (this_thread()->sim.scheduled && !explorer()->has_unfollowed_threads &&
             !process->host.slot->threads_run_freely));
}

static void begin_offer(struct offer *offer, enum choice choice, enum patience patience)
{
    offer->choice = choice;
    offer->caller = current_call->caller;
    offer->is_probe = false;
    offer->may_find_nothing = patience == POLLING && is_first_poll_here();
}

static void add_options(struct offer *offer, int count, const MPI_Request handles[],
                        bool wants_complete)
{
    for (int i = 0; i < count && offer->count < MOST_OPTIONS; i++) {
        struct request *request = request_if_active(handles[i]);
        if (request &&
            (request_outstanding(request) == 0 ? wants_complete
                                               : !wants_complete && request_may_end_early(request)))
            offer->options[offer->count++] = request->verified->option;
    }
}

static void fill_offer(struct offer *offer, bool needs_all, int active, int count,
                       const MPI_Request handles[])
{
    offer->count = 0;
    add_options(offer, count, handles, true);
    offer->certain = offer->count;
    add_options(offer, count, handles, false);
    if (needs_all) {
        offer->certain = offer->certain == active;
        offer->count = offer->count == active;
        offer->options[0] = 0;
    }
}

static void note_offered(bool needs_all, int count, const MPI_Request handles[])
{
    for (int i = 0; i < count; i++) {
        struct request *request = request_if_active(handles[i]);
        if (!request)
            continue;
        request_mark_awaited(request);
        request->verified->offered_as = needs_all ? 0 : request->verified->option;
        if (!request->verified->offered_since)
            request->verified->offered_since = *own_tick() + 1;
    }
}

static int carry_out(uint32_t option, int count, const MPI_Request handles[])
{
    int width = explorer()->width;
    uint32_t needs[width];
    int picked = PICKED_NOTHING;
    for (int rank = 0; rank < width; rank++)
        needs[rank] = 0;
    for (int i = 0; i < count; i++) {
        struct request *request = request_if_active(handles[i]);
        if (request && request->verified->offered_as == option) {
            if (request_may_end_early(request))
                explorer()->release(request->verified->optional_wait);
            clock_join(needs, request->verified->clock, width);
            picked = i;
        } else if (request && option != OPTION_NOTHING) {
            request->awaited = false;
        }
    }
    if (picked >= 0)
        explorer()->resolve(needs, request_if_active(handles[picked])->caller);
    return picked;
}

/* A poll that has already found nothing here, and still has nothing certain, is no choice. */
static uint32_t make_offer(struct offer *offer, enum patience patience, bool *has_polled)
{
    if (patience != POLLING || offer->may_find_nothing || offer->certain > 0)
        return explorer()->offer(offer);
    if (*has_polled)
        return OPTION_NOTHING;
    progress_poll();
    *has_polled = true;
    return OPTION_RETRY;
}

static OUT_OF_LINE int pick_request(enum patience patience, bool needs_all, int count,
                                    const MPI_Request handles[])
{
    struct offer offer;
    int active = 0, known = 0;
    for (int i = 0; i < count; i++) {
        const struct request *request = request_if_active(handles[i]);
        active += request != NULL;
        known += request && request->verified->is_known_complete;
    }
    if (active > MOST_OPTIONS)
        verify_note_unchecked(UNCHECKED_DECISIONS);
    if (active == known || active > MOST_OPTIONS || !can_offer())
        return PICKED_AS_USUAL;
    begin_offer(&offer, CHOICE_COMPLETION, patience);
    if (!offer.may_find_nothing && (needs_all || active == 1))
        return PICKED_AS_USUAL;
    for (bool has_polled = false;; progress_advance()) {
        fill_offer(&offer, needs_all, active, count, handles);
        note_offered(needs_all, count, handles);
        uint32_t option = make_offer(&offer, patience, &has_polled);
        if (option != OPTION_RETRY)
            return carry_out(option, count, handles);
    }
}

int verify_pick_sender(enum patience patience, struct envelope wanted)
{
    struct offer offer;
    if (!verifier() || !can_offer())
        return PICKED_AS_USUAL;
    begin_offer(&offer, CHOICE_MATCH, patience);
    offer.is_probe = true;
    offer.wanted = wanted;
    if (!offer.may_find_nothing && wanted.source != ANY_RANK)
        return PICKED_AS_USUAL;
    for (bool has_polled = false;; progress_advance()) {
        explorer()->list_senders(&offer);
        uint32_t option = make_offer(&offer, patience, &has_polled);
        if (option != OPTION_RETRY)
            return option == OPTION_NOTHING ? PICKED_NOTHING : (int)option;
    }
}

int verify_pick_request(enum patience patience, bool needs_all, int count,
                        const MPI_Request handles[])
{
    return verifier() ? pick_request(patience, needs_all, count, handles) : PICKED_AS_USUAL;
}

bool verify_pick_another(void)
{
    return explorer()->poll_succeeds(current_call->caller);
}

void verify_probe_found(struct call_site sender)
{
    explorer()->resolve(explorer()->clock, sender);
}
