/* Messages that have come before their receive. UCP's queue cannot be walked, so to count or cancel
 * them we take them out and hold them, and offer those before what is still in it. */
#include <stdlib.h>

#include "libmpi_sim/ucx/ucx.h"

enum { MOST_UNRECEIVED = 256 };

/* Holding all that one sender has queued keeps those messages in their order. */
uint64_t unexpected_hold(ucp_tag_t tag, ucp_tag_t mask)
{
    uint64_t twins = 0;
    for (struct held_message **link = &ucx.held;; link = &(*link)->next) {
        struct held_message next = {0};
        if (!*link) {
            next.handle = ucp_tag_probe_nb(ucx.worker, tag, mask, true, &next.info);
            if (!next.handle)
                return twins;
            *link = ucx_allocate(sizeof next);
            **link = next;
        }
        twins += (*link)->info.sender_tag == tag;
    }
}

struct backlog ucx_backlog(void)
{
    struct backlog backlog = {0};
    worker_drain();
    ucx.host->serve();
    unexpected_hold(0, 0);
    for (const struct held_message *message = ucx.held; message; message = message->next) {
        backlog.messages++;
        backlog.buffered_bytes +=
            message->info.length <= ucx.settings->eager_limit ? message->info.length : 0;
    }
    return backlog;
}

ucp_tag_message_h unexpected_find_held(ucp_tag_t tag, ucp_tag_t mask, bool take,
                                       ucp_tag_recv_info_t *info)
{
    struct held_message **link = &ucx.held;
    while (*link && ((*link)->info.sender_tag ^ tag) & mask)
        link = &(*link)->next;
    struct held_message *found = *link;
    if (!found)
        return NULL;
    ucp_tag_message_h handle = found->handle;
    *info = found->info;
    if (take) {
        *link = found->next;
        free(found);
    }
    return handle;
}

static ucp_tag_message_h find_unexpected(ucp_tag_t tag, ucp_tag_t mask, bool take,
                                         ucp_tag_recv_info_t *info)
{
    ucp_tag_message_h held = unexpected_find_held(tag, mask, take, info);
    return held ? held : ucp_tag_probe_nb(ucx.worker, tag, mask, take, info);
}

bool ucx_probe(struct envelope wanted, bool take, struct arrival *arrival)
{
    ucp_tag_recv_info_t info;
    ucp_tag_message_h message = find_unexpected(tag_of(wanted), mask_of(wanted), take, &info);
    if (message)
        *arrival = (struct arrival){envelope_of(info.sender_tag), info.length,
                                    .taken = take ? (uintptr_t)message : 0};
    return message != NULL;
}

void ucx_record_unreceived(void)
{
    ucp_tag_recv_info_t info;
    if (!waiting_try_enter())
        return; /* the helper is using the worker */

    for (int count = 0; ucx.worker && count < MOST_UNRECEIVED && find_unexpected(0, 0, true, &info);
         count++) {
        struct envelope envelope = envelope_of(info.sender_tag);
        struct operation_record record = {.rank = ucx.host->sender_of(envelope),
                                          .peer = ucx.host->rank,
                                          .kind = OPERATION_UNRECEIVED,
                                          .envelope = envelope,
                                          .bytes = info.length};
        if (record.rank != ANY_RANK)
            journal_append(&ucx.host->journal, RECORD_OPERATION, &record, sizeof record);
    }
}
