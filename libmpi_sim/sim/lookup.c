/* Finds matches in deep queues through hash tables, which are made when a search gets long.
 *
 * Nothing tells a table that an object has left its queue. An entry whose serial no longer agrees
 * is dropped when a search meets it, and a table that has filled up is thrown away. */
#include "libmpi_sim/sim/sim.h"

enum { LONGEST_PLAIN_SEARCH = 24 };

struct entry {
    struct queue_link link;
    ref object;
    uint64_t serial;
    struct envelope key;
};

struct index {
    uint32_t bucket_count, entry_count;
    struct queue buckets[];
};

static uint64_t index_bytes(uint32_t bucket_count)
{
    return sizeof(struct index) + bucket_count * sizeof(struct queue);
}

static struct queue *bucket_for(struct index *index, struct envelope key)
{
    return &index->buckets[hash_pair((uint64_t)key.context << 32 | (uint32_t)key.source,
                                     (uint32_t)key.tag) %
                           index->bucket_count];
}

static ref index_new(uint32_t bucket_count)
{
    struct index *index = arena_take_zeroed(index_bytes(bucket_count));
    index->bucket_count = bucket_count;
    return arena_ref(index);
}

static void index_discard(ref *place)
{
    struct index *index = arena_at(*place);
    for (struct queue *bucket = index->buckets; bucket < index->buckets + index->bucket_count;
         bucket++)
        for (struct entry *entry; (entry = queue_take_first(bucket));)
            arena_give(entry, sizeof *entry);
    arena_give(index, index_bytes(index->bucket_count));
    *place = 0;
}

static void index_add(ref *place, struct envelope key, const void *object)
{
    struct index *index = arena_at(*place);
    if (++index->entry_count > index->bucket_count) {
        index_discard(place);
        return;
    }
    struct entry *entry = arena_take(sizeof *entry);
    *entry = (struct entry){.object = arena_ref(object),
                            .serial = ((const struct queue_link *)object)->serial,
                            .key = key};
    queue_append(bucket_for(index, key), entry);
}

static struct queue_link *index_find(ref place, struct envelope key)
{
    struct queue *bucket = bucket_for(arena_at(place), key);
    FOR_EACH_QUEUED (struct entry, entry, bucket) {
        struct queue_link *object = arena_at(entry->object);
        if (object->serial != entry->serial) {
            queue_remove(bucket, entry);
            arena_give(entry, sizeof *entry);
        } else if (memcmp(&entry->key, &key, sizeof key) == 0) {
            return object;
        }
    }
    return NULL;
}

static struct envelope masked(struct envelope envelope, int pattern)
{
    return (struct envelope){envelope.context,
                             pattern & PATTERN_ANY_SOURCE ? ANY_RANK : envelope.source,
                             pattern & PATTERN_ANY_TAG ? ANY_TAG : envelope.tag};
}

void lookup_add_expected(struct mailbox *mailbox, struct operation *receive)
{
    queue_append(&mailbox->expected, receive);
    if (mailbox->expected_index)
        index_add(&mailbox->expected_index, receive->envelope, receive);
}

void lookup_add_unexpected(struct mailbox *mailbox, struct message *message)
{
    queue_append(&mailbox->unexpected, message);
    for (int pattern = 0; pattern < PATTERN_COUNT; pattern++)
        if (mailbox->unexpected_indexes[pattern])
            index_add(&mailbox->unexpected_indexes[pattern],
                      masked(message->arrival.envelope, pattern), message);
}

struct operation *lookup_expected(struct mailbox *mailbox, struct envelope sent)
{
    struct operation *receive = NULL;
    for (int looks = 0;
         (receive = queue_after(&mailbox->expected, receive)) && looks < LONGEST_PLAIN_SEARCH;
         looks++)
        if (envelope_matches(receive->envelope, sent))
            return receive;
    if (!receive)
        return NULL;
    if (!mailbox->expected_index) {
        mailbox->expected_index = index_new(2 * mailbox->expected.count);
        FOR_EACH_QUEUED (struct operation, each, &mailbox->expected)
            index_add(&mailbox->expected_index, each->envelope, each);
    }
    struct queue_link *first = NULL;
    for (int pattern = 0; pattern < PATTERN_COUNT; pattern++) {
        struct queue_link *found = index_find(mailbox->expected_index, masked(sent, pattern));
        first = found && (!first || found->serial < first->serial) ? found : first;
    }
    return (struct operation *)first;
}

struct message *lookup_unexpected(struct mailbox *mailbox, struct envelope wanted)
{
    int pattern = (wanted.source == ANY_RANK ? PATTERN_ANY_SOURCE : 0) |
                  (wanted.tag == ANY_TAG ? PATTERN_ANY_TAG : 0);
    ref *place = &mailbox->unexpected_indexes[pattern];
    struct message *message = NULL;
    for (int looks = *place ? 1 : LONGEST_PLAIN_SEARCH;
         (message = queue_after(&mailbox->unexpected, message)) && looks > 0; looks--)
        if (envelope_matches(wanted, message->arrival.envelope))
            return message;
    if (!message)
        return NULL;
    if (!*place) {
        *place = index_new(2 * mailbox->unexpected.count);
        FOR_EACH_QUEUED (struct message, each, &mailbox->unexpected)
            index_add(place, masked(each->arrival.envelope, pattern), each);
    }
    return (struct message *)index_find(*place, wanted);
}
