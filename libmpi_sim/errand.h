/* A blocking collective on plain bytes, in a form that another process can carry out.
 *
 * The simulator then wakes the rank once, at the end, instead of once a round. The messages and
 * their times are those that the rank's own executor would have given. */
#ifndef ERRAND_H
#define ERRAND_H

#include "libmpi_sim/device.h"

/* A step of the schedule. `from` and `to` are offsets in the errand's data. */
struct chore {
    enum step_kind kind;
    int32_t process;
    struct envelope envelope;
    uint32_t from, to, bytes;
};

struct errand_size {
    int chores, transfers;
    uint32_t data_bytes;
};

/* Its chores, transfers and data follow it in memory. */
struct errand {
    alignas(max_align_t) struct errand_size size;
    struct origin origin;
    bool is_hidden;
    uint32_t reduction, item_bytes;            /* see `reduce` in struct device_host */
    int transfers_started, transfers_finished; /* in this round */
};

struct errand_runner {
    /* NULL if the rank had better do the work itself. The caller fills in the rest. */
    struct errand *(*open)(struct errand_size size);
    /* Each returns a receive that had the wrong length and must be called again, or NULL once it
     * has gone as far as it can without waiting, or to the end. */
    const struct transfer *(*start)(void);
    const struct transfer *(*finish)(void);
    void (*close)(void);
};

static inline char *errand_data(struct errand *errand)
{
    return (char *)(errand + 1);
}

static inline struct transfer *errand_transfers(struct errand *errand)
{
    return (struct transfer *)(errand_data(errand) + errand->size.data_bytes);
}

static inline struct chore *errand_chores(struct errand *errand)
{
    return (struct chore *)(errand_transfers(errand) + errand->size.transfers);
}

#endif
