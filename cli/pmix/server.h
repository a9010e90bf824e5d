/* The PMIx server of a real run on one machine: a module, so that a simulated run never loads it.
 */
#ifndef CLI_PMIX_SERVER_H
#define CLI_PMIX_SERVER_H

#define PMIX_SERVER_FILE "lib/mpisim/server-pmix.so"
#define PMIX_SERVER_SYMBOL "mpisim_pmix_server"

/* All but the last return NULL, or what went wrong. */
struct pmix_server {
    const char *(*start)(int size);
    const char *(*add_world)(int first_process, int size);
    /* Adds to a rank's environment, a heap array of heap strings. */
    const char *(*admit)(int first_process, int rank, char ***environment);
    void (*finish)(void);
};

#endif
