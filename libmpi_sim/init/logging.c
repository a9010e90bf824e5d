/* The library's side of MPE's logging. */

#include "base/hash.h"
#include "libmpi_sim/instrumentation/logging_hooks.h"
#include "libmpi_sim/runtime/tracing.h"

HOOK void MPIX_Sim_start_log(void)
{
    if (!settings()->is_controlled && process->launcher != LAUNCHED_ALONE)
        process->host.job->settings.traced = true;
}

HOOK void MPIX_Sim_describe_state(int first, int last, const char *name, const char *colour)
{
    uint64_t key = (uint64_t)(uint32_t)first << 32 | (uint32_t)last;
    tracing_label(LABEL_STATE, key, name);
    tracing_label(LABEL_COLOUR, key, colour);
}

static uint64_t key_of_text(const char *text)
{
    if (!process->logged_texts)
        process->logged_texts = allocate(REMEMBERED_TEXTS, sizeof(uint64_t));
    uint64_t *recorded = process->logged_texts;
    uint64_t key = 0;
    for (size_t i = 0; text && i < RECORD_NAME_BYTES && text[i]; i++)
        key = hash_pair(key + 1, (unsigned char)text[i]);
    if (recorded[key % REMEMBERED_TEXTS] != key)
        tracing_label(LABEL_TEXT, key, text);
    return recorded[key % REMEMBERED_TEXTS] = key;
}

HOOK void MPIX_Sim_log_event(int event, int data, const char *text, void *code)
{
    struct call call;
    if (!settings()->traced || !process->device)
        return;
    call_begin(&call, FUNCTION_PCONTROL, CALL_ANYTIME, code);
    call_trace((struct event){.kind = EVENT_MARK,
                              .peer = ANY_RANK,
                              .tag = event,
                              .bytes = (uint64_t)data,
                              .receive = key_of_text(text)});
    call_end(&call, MPI_SUCCESS);
}

HOOK void MPIX_Sim_save_log(const char *path)
{
    char folder[PATH_MAX] = "", whole[2 * PATH_MAX];
    if (process->host.rank != 0 || (*path != '/' && !getcwd(folder, sizeof folder)))
        return;
    if (process->launcher == LAUNCHED_ALONE)
        fputs("mpisim: MPE's log is saved only when mpisim run starts the program\n", stderr);
    snprintf(whole, sizeof whole, "%s%s%s", folder, *folder ? "/" : "", path);
    tracing_label(LABEL_LOG_FILE, 0, whole);
}
