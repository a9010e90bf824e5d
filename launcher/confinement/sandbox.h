/* Runs a command within limits and, for a program that may try to get out, in a sandbox.
 *
 * In a sandbox the kernel refuses every file but the system's programs and libraries and one folder
 * (Landlock), and every system call that leads out by another way (seccomp). Neither needs a
 * namespace or a privilege. A guard process stays outside. It measures all that the command starts,
 * and ends it. */
#pragma once

#include <stdint.h>
#include <sys/types.h>

#include "base/tools/problem.h"
#include "base/tools/python_installation.h"

/* Each is for all of the command's processes together. */
struct limits {
    /* Of a processor, or with every process asleep. Waiting for a busy processor costs nothing,
     * and compiling before the first job starts has a limit of its own. */
    double seconds;
    uint64_t memory_bytes; /* shared memory and the growth of the sandbox's folder included */
    uint64_t output_bytes;
};

struct sandbox {
    /* With no links in its path. It is also the command's HOME and TMPDIR. The command leaves only
     * files and folders there, which the caller can safely open. */
    const char *folder;
    bool is_confined;
    /* As whom root runs the command, or 0. The folders above must let that user through. */
    uid_t user;
    gid_t group;
    struct python_installation python; /* which the command may then use */
};

enum excess {
    EXCESS_NONE,
    EXCESS_BUILDING,
    EXCESS_TIME,
    EXCESS_MEMORY,
    EXCESS_OUTPUT,
    EXCESS_THREADS
};

struct command_result {
    int status;             /* -1 after a signal */
    char *output, *remarks; /* standard output and error, as valid UTF-8; the caller frees them */
    enum excess excess;     /* at the limit of time it first gets SIGTERM, for its last words */
};

/* `sandbox` and `input` may be NULL. A problem is the machine's, never the command's. */
struct command_result sandbox_run(const struct sandbox *sandbox, char **words,
                                  const char *working_folder, const char *input,
                                  struct limits limits, struct phrase *problem);

/* What the command did too much of, as a sentence. */
struct phrase excess_phrase(enum excess excess, struct limits limits);

/* landlock.c */
/* Why this system cannot confine a command, or "". */
struct phrase sandbox_lack(void);
/* Whether a confined command could read there, as it can the system's libraries. */
bool sandbox_exposes(const struct sandbox *sandbox, const char *path);
