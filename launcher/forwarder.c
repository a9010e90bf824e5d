/* Passes the ranks' output on in whole lines, and keeps it for the trace. */
#include <errno.h>
#include <event2/buffer.h>
#include <fcntl.h>
#include <poll.h>
#include <sys/socket.h>
#include <sys/uio.h>
#include <unistd.h>

#include "launcher/local_job.h"

enum { LONGEST_HELD_LINE = 1 << 20, READ_BYTES = 1 << 16, MOST_KEPT_BYTES = 1 << 20 };

struct channel {
    struct forwarder *forwarder;
    int rank, stream, pipe;
    struct event *readable;
    struct evbuffer *held;
    bool is_quiet; /* nothing has come since the last tick */
};

struct forwarder {
    const struct launch *launch;
    bool tags_lines, is_closed;
    size_t kept_bytes;
    GPtrArray *channels;
    GPtrArray *unfinished; /* those that may hold the start of a line */
    struct evbuffer *ready;
    struct event *packets;                               /* from light ranks, or NULL */
    struct channel **light_channels;                     /* by rank and stream, without pipes */
    const struct channel *open_lines[STDERR_FILENO + 1]; /* whose line lacks its end */
};

static void take(struct channel *channel, size_t bytes, bool ends_line)
{
    struct forwarder *forwarder = channel->forwarder;
    const struct channel **open_line = &forwarder->open_lines[channel->stream];
    if (forwarder->tags_lines && *open_line != channel)
        evbuffer_add_printf(forwarder->ready, "%s[%d] ", *open_line ? "\n" : "", channel->rank);
    evbuffer_remove_buffer(channel->held, forwarder->ready, bytes);
    *open_line = ends_line ? NULL : channel;
}

static void pass_on(struct channel *channel, bool even_unfinished)
{
    struct forwarder *forwarder = channel->forwarder;
    for (ev_ssize_t end; (end = evbuffer_search(channel->held, "\n", 1, NULL).pos) >= 0;)
        take(channel, (size_t)end + 1, true);
    size_t rest = evbuffer_get_length(channel->held);
    if (rest > 0 && (even_unfinished || rest > LONGEST_HELD_LINE))
        take(channel, rest, false);
    struct job *job = forwarder->launch->memory.job;
    size_t bytes = evbuffer_get_length(forwarder->ready);
    if (job->settings.is_light)
        stream_tally_add(&job->light.written[channel->stream - STDOUT_FILENO],
                         (char *)evbuffer_pullup(forwarder->ready, -1), bytes);
    while (evbuffer_get_length(forwarder->ready) > 0) {
        if (evbuffer_write(forwarder->ready, channel->stream) >= 0 || errno == EINTR)
            continue;
        if (errno == EAGAIN) {
            poll(&(struct pollfd){channel->stream, POLLOUT, 0}, 1, -1);
            continue;
        }
        forwarder->is_closed |= errno == EPIPE;
        evbuffer_drain(forwarder->ready, evbuffer_get_length(forwarder->ready));
    }
}

static void keep_for_trace(struct forwarder *forwarder, struct output_record *output)
{
    const struct job_memory *memory = &forwarder->launch->memory;
    struct journal_writer writer = {memory->journal,
                                    MIN(memory->job->journal_bytes, memory->job->usable_bytes)};
    uint32_t wanted = output->bytes;
    output->bytes = (uint32_t)MIN(wanted, MOST_KEPT_BYTES - forwarder->kept_bytes);
    forwarder->kept_bytes += output->bytes;
    bool is_kept = output->bytes > 0 &&
                   journal_append(&writer, RECORD_OUTPUT, output, sizeof *output + output->bytes);
    if (!is_kept || output->bytes < wanted)
        writer.journal->output_was_dropped = true;
}

static void hold(struct channel *channel, struct output_record *output)
{
    evbuffer_add(channel->held, output->text, output->bytes);
    if (channel->forwarder->launch->facts->settings.keeps_output)
        keep_for_trace(channel->forwarder, output);
}

/* A rank does not begin its next piece of output until its pipes are empty. */
static int read_more(struct channel *channel)
{
    const struct launch *launch = channel->forwarder->launch;
    struct job_rank *slot = &launch->memory.job->ranks[channel->rank];
    g_autofree struct output_record *output = g_malloc(sizeof *output + READ_BYTES);
    *output = (struct output_record){channel->rank, .piece = slot->output_piece};
    slot->has_printed = true;
    ssize_t count = read(channel->pipe, output->text, READ_BYTES);
    if (count <= 0)
        return (int)count;
    output->bytes = (uint32_t)count;
    hold(channel, output);
    return (int)count;
}

static void on_readable(evutil_socket_t pipe, short what, void *context)
{
    (void)pipe, (void)what;
    struct channel *channel = context;
    bool has_ended = read_more(channel) == 0;
    GPtrArray *unfinished = channel->forwarder->unfinished;
    /* A rank that has ended may take a while to close its pipes. Its last line comes first. */
    for (guint i = 0; i < unfinished->len;) {
        struct channel *other = unfinished->pdata[i];
        if (other != channel && channel->forwarder->launch->memory.job->ranks[other->rank].ended)
            pass_on(other, true);
        if (other == channel || evbuffer_get_length(other->held) == 0)
            g_ptr_array_remove_index(unfinished, i);
        else
            i++;
    }
    channel->is_quiet = false;
    pass_on(channel, has_ended);
    if (evbuffer_get_length(channel->held) > 0)
        g_ptr_array_add(unfinished, channel);
    if (has_ended)
        event_del(channel->readable);
}

static void close_channel(void *closed)
{
    struct channel *channel = closed;
    while (channel->readable && read_more(channel) > 0)
        continue;
    pass_on(channel, true);
    if (channel->readable) {
        event_free(channel->readable);
        close(channel->pipe);
    }
    evbuffer_free(channel->held);
    g_free(channel);
}

struct forwarder *forwarder_new(const struct launch *launch)
{
    struct forwarder *forwarder = g_new(struct forwarder, 1);
    *forwarder = (struct forwarder){launch, launch->request->tags_output,
                                    .channels = g_ptr_array_new_with_free_func(close_channel),
                                    .unfinished = g_ptr_array_new(), .ready = evbuffer_new()};
    return forwarder;
}

int forwarder_open(struct forwarder *forwarder, int rank, int stream)
{
    int ends[2];
    if (pipe2(ends, O_CLOEXEC) != 0)
        return -1;
    evutil_make_socket_nonblocking(ends[0]);
    struct channel *channel = g_new(struct channel, 1);
    *channel = (struct channel){forwarder, rank, stream, ends[0], .held = evbuffer_new()};
    channel->readable =
        event_new(forwarder->launch->events, ends[0], EV_READ | EV_PERSIST, on_readable, channel);
    event_add(channel->readable, NULL);
    g_ptr_array_add(forwarder->channels, channel);
    return ends[1];
}

static struct channel *light_channel(struct forwarder *forwarder, int rank, int stream)
{
    struct channel **channel = &forwarder->light_channels[2 * rank + stream - STDOUT_FILENO];
    if (!*channel) {
        *channel = g_new(struct channel, 1);
        **channel = (struct channel){forwarder, rank, stream, .held = evbuffer_new()};
        g_ptr_array_add(forwarder->channels, *channel);
    }
    return *channel;
}

static void on_packets(evutil_socket_t socket, short what, void *context)
{
    enum { PACKETS_AT_ONCE = 256 };
    struct forwarder *forwarder = context;
    struct output_packet packet;
    g_autofree struct output_record *output = g_malloc(sizeof *output + MOST_PACKET_BYTES);
    const struct iovec parts[] = {{&packet, sizeof packet}, {output->text, MOST_PACKET_BYTES}};
    ssize_t count = -1;
    for (int i = 0; (i < PACKETS_AT_ONCE || !what) &&
                    (count = readv(socket, parts, 2)) >= (ssize_t)sizeof packet;
         i++) {
        struct channel *channel = light_channel(
            forwarder, CLAMP(packet.rank, 0, forwarder->launch->facts->first_size - 1),
            CLAMP(packet.stream, STDOUT_FILENO, STDERR_FILENO));
        *output = (struct output_record){channel->rank, .piece = packet.piece,
                                         .bytes = (uint32_t)((size_t)count - sizeof packet)};
        bool has_ended = output->bytes == 0;
        if (!has_ended)
            hold(channel, output);
        channel->is_quiet = false;
        pass_on(channel, has_ended);
    }
    if (count == 0)
        event_del(forwarder->packets);
}

int forwarder_open_packets(struct forwarder *forwarder)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return -1;
    evutil_make_socket_nonblocking(ends[0]);
    forwarder->light_channels =
        g_new0(struct channel *, 2 * (size_t)forwarder->launch->facts->first_size);
    /* A question of rank 0's is looked for in the first two. */
    light_channel(forwarder, 0, STDOUT_FILENO);
    light_channel(forwarder, 0, STDERR_FILENO);
    forwarder->packets =
        event_new(forwarder->launch->events, ends[0], EV_READ | EV_PERSIST, on_packets, forwarder);
    event_add(forwarder->packets, NULL);
    return ends[1];
}

bool forwarder_tick(struct forwarder *forwarder)
{
    for (guint i = 0; i < MIN(2, forwarder->channels->len) && isatty(STDIN_FILENO); i++) {
        struct channel *channel = forwarder->channels->pdata[i];
        pass_on(channel, channel->is_quiet);
        channel->is_quiet = true;
    }
    return !forwarder->is_closed;
}

void forwarder_finish(struct forwarder *forwarder)
{
    if (forwarder->packets) {
        on_packets(event_get_fd(forwarder->packets), 0, forwarder);
        close(event_get_fd(forwarder->packets));
        event_free(forwarder->packets);
    }
    g_free((void *)forwarder->light_channels);
    g_ptr_array_unref(forwarder->unfinished);
    g_ptr_array_unref(forwarder->channels);
    evbuffer_free(forwarder->ready);
    g_free(forwarder);
}
