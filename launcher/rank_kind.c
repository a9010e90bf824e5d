#include "launcher/rank_kind.h"

#include <sys/resource.h>

#include "base/resource_limits.h"
#include "base/units.h"
#include "launcher/build/imports.h"

enum {
    /* Below this, speed matters less than that ranks have address spaces of their own. */
    LEAST_USUAL_LIGHT_RANKS = 16,
    /* What a rank of the smallest program takes, the kernel's tables included. */
    LIGHT_RANK_BYTES = 20 << 10,
    PROCESS_BYTES = 150 << 10,
};

static const char *preloaded_by(const struct launch_request *request)
{
    FOR_EACH_POINTER (const char, export, request->exports)
        if (g_str_has_prefix(export, "LD_PRELOAD="))
            return strchr(export, '=') + 1;
    return g_getenv("LD_PRELOAD") ?: "";
}

static struct phrase obstacle_to_light_ranks(const struct launch_request *request,
                                             uint64_t *variable_bytes)
{
    const char *option = request->settings.real            ? "--real"
                         : request->settings.is_controlled ? "--replay"
                         : request->debugged_rank >= 0     ? "--gdb"
                         : request->build.is_sanitized     ? "--sanitize"
                                                           : NULL;
    if (option)
        return phrase("%s needs processes", option);
    if (request->programs->len > 1 || request->native.executable)
        return phrase("the job has several programs");
    if (!program_at(request, 0)->is_linked_with_us || program_at(request, 0)->needs_preloading)
        return phrase("it is not itself linked with this MPI library");
    if (resource_limit(RLIMIT_AS) != RLIM_INFINITY)
        return limited_by(phrase("their stacks need much address space"), RLIMIT_AS);
    if (*preloaded_by(request))
        return phrase("it uses the library %s", preloaded_by(request));
    return imports_obstacle(program_at(request, 0)->executable, variable_bytes);
}

static bool fits_memory(const struct job_settings *settings, struct phrase *problem)
{
    uint64_t needed =
                 (uint64_t)settings->size * (settings->is_light ? LIGHT_RANK_BYTES : PROCESS_BYTES),
             present = resource_memory_bytes();
    return needed <= present ||
           fail(problem,
                phrase("%d ranks need at least %s of memory, and there is %s", settings->size,
                       size_phrase(needed).text, size_phrase(present).text));
}

bool rank_kind_choose(struct launch_request *request, struct phrase *problem)
{
    struct job_settings *settings = &request->settings;
    bool needs_light =
        request->rank_kind == RANK_KIND_LIGHT || settings->size > MOST_LOCAL_PROCESSES;
    settings->is_light = false;
    if (request->rank_kind == RANK_KIND_PROCESS ||
        (!needs_light && settings->size < LEAST_USUAL_LIGHT_RANKS))
        return fits_memory(settings, problem);
    uint64_t variable_bytes = 0;
    struct phrase obstacle = obstacle_to_light_ranks(request, &variable_bytes);
    const char *name = program_at(request, 0)->arguments[0];
    if (*obstacle.text && request->rank_kind == RANK_KIND_LIGHT)
        return fail(problem, phrase("%s cannot run as light ranks: %s", name, obstacle.text));
    if (*obstacle.text && needs_light)
        return fail(problem, phrase("%d ranks are too many: the limit is %d, since %s cannot run "
                                    "as light ranks: %s",
                                    settings->size, MOST_LOCAL_PROCESSES, name, obstacle.text));
    /* Remapping large arrays at every switch can cost more than processes do. */
    settings->is_light = !*obstacle.text && (needs_light || variable_bytes <= MOST_COPIED_BYTES);
    return fits_memory(settings, problem);
}
