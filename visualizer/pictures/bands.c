/* Turns a scene's epochs, parallel regions, and waits for locks and threads into the band that runs
 * under each lane. Where several are open at once, one box names them all. */
#include "tracer/analysis/waits.h"
#include "visualizer/pictures/scene.h"
#include "visualizer/steps/thread_narration.h"

enum { LONGEST_LOOK = 256 };

enum role {
    ROLE_REGION,
    ROLE_FENCE, /* between two fences, with no transfer known */
    ROLE_FENCE_ACCESS,
    ROLE_FENCE_EXPOSURE,
    ROLE_FENCE_BOTH,
    ROLE_ACCESS,
    ROLE_EXPOSURE,
    ROLE_SHARED_LOCK,
    ROLE_EXCLUSIVE_LOCK,
    ROLE_WAIT,
    ROLE_THREAD_WAIT, /* which hides the others */
    ROLE_COUNT
};

static const char *const role_formats[ROLE_COUNT] = {N_("parallel"),
                                                     N_("epoch"),
                                                     N_("access epoch"),
                                                     N_("exposure epoch"),
                                                     N_("access+exposure"),
                                                     N_("access epoch on %s"),
                                                     N_("exposure epoch for %s"),
                                                     N_("shared lock on %s"),
                                                     N_("exclusive lock on %s"),
                                                     N_("awaits lock on %s")};

struct epoch {
    uint32_t begin, end;
    enum role role;
    int peer;
};

bool event_opens_band(const struct event *event)
{
    static const bool opens[UINT8_MAX + 1] = {
        [EPOCH_FENCE_OPENS] = true,   [EPOCH_FENCE_RENEWS] = true,
        [EPOCH_ACCESS_OPENS] = true,  [EPOCH_EXPOSURE_OPENS] = true,
        [EPOCH_LOCKED_SHARED] = true, [EPOCH_LOCKED_EXCLUSIVE] = true};
    if (event->kind == EVENT_THREAD)
        return event->detail == THREAD_ENTERS_REGION || event->detail == THREAD_WAITS;
    return event->kind == EVENT_EPOCH
               ? opens[event->detail]
               : event->kind == EVENT_ENTER &&
                     (event->detail == TOPIC_LOCK_SHARED || event->detail == TOPIC_LOCK_EXCLUSIVE);
}

/* As MPI has it, a fence opens an access epoch at a rank that then makes one-sided calls, and an
 * exposure epoch at one that is their target. A program's last fence opens neither. */
static struct epoch fence_epoch(const struct trace *trace, const struct open_step *fence)
{
    bool accesses = false, is_exposed = false, is_sure = true;
    int rank = fence->event.rank;
    for (int lane = first_lane_of(trace, rank); lane < first_lane_of(trace, rank + 1); lane++) {
        uint32_t count =
            lane_after(trace, lane, fence->until) - lane_after(trace, lane, fence->step);
        is_sure &= count <= LONGEST_LOOK;
        FOR_EACH_AFTER (each, trace, lane, fence->step, MIN(count, LONGEST_LOOK)) {
            bool is_of_window = each.event.context == fence->event.context;
            accesses |= is_of_window && each.event.kind == EVENT_ISSUE;
            is_exposed |= is_of_window && each.event.kind == EVENT_LAND &&
                          each.event.detail != LANDING_AT_ORIGIN;
        }
    }
    struct event last = trace_event(trace, fence->until);
    bool is_fenced = last.kind == EVENT_EPOCH && last.detail <= EPOCH_FENCE_CLOSES;
    enum role role = accesses && is_exposed ? ROLE_FENCE_BOTH
                     : !is_sure             ? ROLE_FENCE
                     : accesses             ? ROLE_FENCE_ACCESS
                     : is_exposed           ? ROLE_FENCE_EXPOSURE
                                            : ROLE_FENCE;
    return (struct epoch){fence->step, is_fenced || accesses || is_exposed ? fence->until : 0, role,
                          ANY_RANK};
}

static uint32_t end_of_wait(const struct trace *trace, const struct open_step *call)
{
    FOR_EACH_AFTER (later, trace, lane_of(trace, &call->event), call->step, LONGEST_LOOK) {
        if (later.event.kind == EVENT_EPOCH)
            return later.entry.step;
        if (!later.entry.is_inside)
            break;
    }
    return call->until == NEVER ? NEVER : 0;
}

/* The next rank may have a lock before the last one has heard that its unlock is done. */
static uint32_t end_of_lock(const struct open_step *lock, const struct open_step *end)
{
    for (const struct open_step *later = lock + 1; later < end && later->step < lock->until;
         later++)
        if (locks_conflict(&lock->event, &later->event))
            return later->step;
    return lock->until;
}

/* `open` is among the scene's, which are in order up to `end`. */
static struct epoch epoch_of(const struct trace *trace, const struct open_step *open,
                             const struct open_step *end)
{
    const struct event *event = &open->event;
    if (event->kind == EVENT_ENTER)
        return (struct epoch){open->step, end_of_wait(trace, open), ROLE_WAIT, event->peer};
    if (event->kind == EVENT_THREAD)
        return (struct epoch){open->step, open->until,
                              event->detail == THREAD_WAITS ? ROLE_THREAD_WAIT : ROLE_REGION,
                              ANY_RANK};
    switch (event->detail) {
    case EPOCH_ACCESS_OPENS:
    case EPOCH_EXPOSURE_OPENS:
        /* One call has a step for each member of its group. */
        return (struct epoch){chain_last(trace, open->step), open->until,
                              event->detail == EPOCH_ACCESS_OPENS ? ROLE_ACCESS : ROLE_EXPOSURE,
                              event->peer};
    case EPOCH_LOCKED_SHARED:
    case EPOCH_LOCKED_EXCLUSIVE:
        return (struct epoch){open->step, end_of_lock(open, end),
                              event->detail == EPOCH_LOCKED_SHARED ? ROLE_SHARED_LOCK
                                                                   : ROLE_EXCLUSIVE_LOCK,
                              event->peer};
    default:
        return fence_epoch(trace, open);
    }
}

static int compare_epochs(const void *first, const void *second)
{
    const struct epoch *one = first, *other = second;
    return one->role != other->role ? COMPARE(one->role, other->role)
                                    : COMPARE(one->peer, other->peer);
}

/* Of epochs in the order of compare_epochs. */
static struct phrase label_of(const GArray *open)
{
    struct phrase label = {""};
    for (enum role role = 0; role < ROLE_COUNT; role++) {
        g_autoptr(GArray) peers = ARRAY_OF(int);
        FOR_EACH_IN (const struct epoch, epoch, open)
            if (epoch->role == role && (peers->len == 0 || epoch[-1].peer != epoch->peer))
                g_array_append_val(peers, epoch->peer);
        if (peers->len == 0)
            continue;
        const int *ranks = (int *)peers->data;
        struct phrase who =
                          *ranks < 0 ? phrase("all ranks") : named_ranks_phrase(ranks, peers->len),
                      part = phrase(role_formats[role], who.text);
        label = *label.text ? phrase("%s; %s", label.text, part.text) : part;
    }
    return label;
}

static void add_box(struct scene *scene, int lane, uint32_t begin, uint32_t end, GArray *open)
{
    g_array_sort(open, compare_epochs);
    const struct epoch *last = &g_array_index(open, struct epoch, open->len - 1);
    struct event opener = trace_event(scene->trace, last->begin);
    struct box box = {last->role >= ROLE_WAIT ? BOX_LOCK_WAIT : BOX_EPOCH, lane, begin, end,
                      .label = scene_label(scene, last->role == ROLE_THREAD_WAIT
                                                      ? thread_wait_label(&opener)
                                                      : label_of(open))};
    /* A region is named once, and not again after each wait. */
    if (last->role == ROLE_REGION && begin != last->begin)
        box.label = "";
    g_array_append_val(scene->boxes, box);
}

/* A box ends wherever an epoch begins or ends. */
static void add_band(struct scene *scene, int lane, GArray *epochs)
{
    g_autoptr(GArray) open = ARRAY_OF(struct epoch);
    g_array_sort(epochs, compare_steps);
    const struct epoch *all = (struct epoch *)epochs->data;
    for (uint32_t now = 0, next = 0, end; now != NEVER && now <= scene->last; now = end) {
        for (; next < epochs->len && all[next].begin <= now; next++)
            g_array_append_val(open, all[next]);
        end = next < epochs->len ? all[next].begin : NEVER;
        for (guint i = open->len; i-- > 0;)
            if (g_array_index(open, struct epoch, i).end <= now)
                g_array_remove_index_fast(open, i);
            else
                end = MIN(end, g_array_index(open, struct epoch, i).end);
        if (open->len > 0 && end > scene->first)
            add_box(scene, lane, now, end, open);
    }
}

static int compare_open_steps(const void *first, const void *second)
{
    return COMPARE(((const struct open_step *)first)->step,
                   ((const struct open_step *)second)->step);
}

void scene_add_bands(struct scene *scene, GArray *opened)
{
    g_array_sort(opened, compare_open_steps);
    FOR_EACH_IN (const int, lane, scene->lanes) {
        g_autoptr(GArray) epochs = ARRAY_OF(struct epoch);
        FOR_EACH_IN (const struct open_step, open, opened) {
            if (lane_of(scene->trace, &open->event) != *lane)
                continue;
            struct epoch epoch =
                epoch_of(scene->trace, open, (struct open_step *)opened->data + opened->len);
            if (epoch.begin < epoch.end)
                g_array_append_val(epochs, epoch);
        }
        add_band(scene, *lane, epochs);
    }
}
