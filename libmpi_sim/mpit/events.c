/* MPI_T's events: a tool registers a function, and the library calls it when something happens. */
#include "libmpi_sim/mpit/events.h"

#include <string.h>

#include "libmpi_sim/objects/info.h"

enum { ELEMENT_COUNT = 2, SAFETY_COUNT = 4 };

static const char *const event_types[TOOL_EVENT_COUNT][2] = {
    [TOOL_EVENT_BUFFERED_SEND] =
        {"buffered_send",
         N_("A message is copied into an attached buffer: its destination and its tag")},
    [TOOL_EVENT_COMMUNICATOR] = {
        "communicator_made", N_("A communicator is made: this process's rank in it and its size")}};

static const MPI_T_cb_safety safeties[SAFETY_COUNT] = {
    MPI_T_CB_REQUIRE_NONE, MPI_T_CB_REQUIRE_MPI_RESTRICTED, MPI_T_CB_REQUIRE_THREAD_SAFE,
    MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE};

struct MPI_T_event_instance_t {
    int elements[ELEMENT_COUNT];
    MPI_Count time_ns;
};

struct MPI_T_event_registration_t {
    struct issued issued;
    enum tool_event event;
    struct callback {
        MPI_T_event_cb_function *function;
        void *state;
    } callbacks[SAFETY_COUNT];
    MPI_T_event_dropped_cb_function *on_dropped;
    MPI_Count dropped;
};

static MPI_Count now_ns(void)
{
    return process->phase == RANK_LOADED ? 0 : (MPI_Count)process->device->now_ns();
}

/* No hint is used, so there are none to give back. */
static int give_hints(MPI_Info *created)
{
    return created ? info_create(created) : MPI_SUCCESS;
}

static void give_count(MPI_Count value, MPI_Count *place)
{
    if (place)
        *place = value;
}

/* MPI_T_source_get_info */
int source_get_info(int index, char *name, int *name_length, char *text, int *text_length,
                    MPI_T_source_order *order, MPI_Count *ticks_per_second, MPI_Count *most_ticks,
                    MPI_Info *hints)
{
    if (index != 0)
        return MPI_T_ERR_INVALID_INDEX;
    tools_give_text("rank", name, name_length);
    tools_give_text(_("The rank's clock, which is virtual in the simulator"), text, text_length);
    if (order)
        *order = MPI_T_SOURCE_ORDERED;
    give_count(1000000000, ticks_per_second);
    give_count(INT64_MAX, most_ticks);
    return give_hints(hints);
}

/* MPI_T_source_get_timestamp */
int source_get_time(int index, MPI_Count *time)
{
    if (index != 0)
        return MPI_T_ERR_INVALID_INDEX;
    return time ? answer_aint(now_ns(), time) : MPI_T_ERR_INVALID;
}

/* MPI_T_event_get_info */
int event_type_get_info(int index, char *name, int *name_length, int *verbosity,
                        MPI_Datatype types[], MPI_Aint displacements[], int *element_count,
                        MPI_T_enum *values, MPI_Info *hints, char *text, int *text_length,
                        int *binding)
{
    if (index < 0 || index >= TOOL_EVENT_COUNT)
        return MPI_T_ERR_INVALID_INDEX;
    tools_give_text(event_types[index][0], name, name_length);
    tools_give_text(_(event_types[index][1]), text, text_length);
    tools_give(MPI_T_VERBOSITY_USER_BASIC, verbosity);
    tools_give(MPI_T_BIND_NO_OBJECT, binding);
    for (int i = 0; element_count && i < *element_count && i < ELEMENT_COUNT; i++) {
        if (types)
            types[i] = MPI_INT;
        if (displacements)
            displacements[i] = i * (MPI_Aint)sizeof(int);
    }
    tools_give(ELEMENT_COUNT, element_count);
    if (values)
        *values = MPI_T_ENUM_NULL;
    return give_hints(hints);
}

/* MPI_T_event_get_index */
int event_type_get_index(const char *name, int *index)
{
    for (int i = 0; name && i < TOOL_EVENT_COUNT; i++)
        if (strcmp(name, event_types[i][0]) == 0)
            return tools_count(i, index);
    return MPI_T_ERR_INVALID_NAME;
}

/* Callbacks run inside an MPI call, in whichever thread has made it. */
static MPI_T_cb_safety safety_needed(void)
{
    return process->thread_level == MPI_THREAD_MULTIPLE ? MPI_T_CB_REQUIRE_THREAD_SAFE
                                                        : MPI_T_CB_REQUIRE_MPI_RESTRICTED;
}

/* An event is dropped if the tool has callbacks, but none that is safe enough. */
static void tell(MPI_T_event_registration self, MPI_T_event_instance instance)
{
    bool has_callback = false;
    MPI_T_cb_safety told =
        process->other_abi ? (MPI_T_cb_safety)process->other_abi->safety_for_tool(safety_needed())
                           : safety_needed();
    for (int i = 0; i < SAFETY_COUNT; i++) {
        struct callback callback = self->callbacks[i];
        has_callback |= callback.function != NULL;
        if (!callback.function || safeties[i] < safety_needed())
            continue;
        if (self->dropped && self->on_dropped)
            self->on_dropped(self->dropped, self, 0, told, callback.state);
        self->dropped = 0;
        callback.function(instance, self, told, callback.state);
        return;
    }
    self->dropped += has_callback;
}

static void tell_tools(enum tool_event event, int first, int second)
{
    struct MPI_T_event_instance_t instance = {{first, second}, now_ns()},
                                  *outer = process->instance;
    process->instance = &instance;
    for (struct issued *next = process->registrations, *each; (each = next);) {
        next = each->next;
        if (((MPI_T_event_registration)each)->event == event)
            tell((MPI_T_event_registration)each, &instance);
    }
    process->instance = outer;
}

/* MPI_T_event_handle_alloc */
int registration_open(int index, MPI_T_event_registration *created)
{
    if (index < 0 || index >= TOOL_EVENT_COUNT)
        return MPI_T_ERR_INVALID_INDEX;
    if (!created)
        return MPI_T_ERR_INVALID;
    *created = tools_issue(&process->registrations, sizeof **created);
    (*created)->event = index;
    process->tell_tools = tell_tools;
    return MPI_SUCCESS;
}

/* MPI_T_event_handle_free. The tool's functions run last, since they may call MPI themselves. */
int registration_close(MPI_T_event_registration self, void *state,
                       MPI_T_event_free_cb_function *on_free)
{
    RETURN_IF_ERROR(tools_enter());
    if (!tools_has_issued(process->registrations, self))
        return tools_leave(MPI_T_ERR_INVALID_HANDLE);
    MPI_T_event_dropped_cb_function *on_dropped = self->dropped ? self->on_dropped : NULL;
    memset(self->callbacks, 0, sizeof self->callbacks);
    tools_leave(MPI_SUCCESS);
    if (on_dropped)
        on_dropped(self->dropped, self, 0, MPI_T_CB_REQUIRE_NONE, state);
    if (on_free)
        on_free(self, MPI_T_CB_REQUIRE_NONE, state);
    RETURN_IF_ERROR(tools_enter());
    if (tools_has_issued(process->registrations, self))
        tools_withdraw(&process->registrations, self);
    return tools_leave(MPI_SUCCESS);
}

static int find_callback(MPI_T_event_registration self, MPI_T_cb_safety safety,
                         struct callback **callback)
{
    if (!tools_has_issued(process->registrations, self))
        return MPI_T_ERR_INVALID_HANDLE;
    for (int i = 0; i < SAFETY_COUNT; i++) {
        *callback = &self->callbacks[i];
        if (safeties[i] == safety)
            return MPI_SUCCESS;
    }
    return MPI_T_ERR_INVALID;
}

/* MPI_T_event_register_callback */
int registration_set_callback(MPI_T_event_registration self, MPI_T_cb_safety safety, void *state,
                              MPI_T_event_cb_function *function)
{
    struct callback *callback;
    RETURN_IF_ERROR(find_callback(self, safety, &callback));
    *callback = (struct callback){function, state};
    return MPI_SUCCESS;
}

/* MPI_T_event_set_dropped_handler */
int registration_set_dropped_handler(MPI_T_event_registration self,
                                     MPI_T_event_dropped_cb_function *function)
{
    if (!tools_has_issued(process->registrations, self))
        return MPI_T_ERR_INVALID_HANDLE;
    self->on_dropped = function;
    return MPI_SUCCESS;
}

/* MPI_T_event_handle_set_info, MPI_T_event_callback_set_info */
int registration_set_info(MPI_T_cb_safety safety, MPI_T_event_registration self)
{
    struct callback *callback;
    return find_callback(self, safety, &callback);
}

/* MPI_T_event_handle_get_info, MPI_T_event_callback_get_info */
int registration_get_info(MPI_T_cb_safety safety, MPI_T_event_registration self, MPI_Info *hints)
{
    struct callback *callback;
    RETURN_IF_ERROR(find_callback(self, safety, &callback));
    return hints ? give_hints(hints) : MPI_T_ERR_INVALID;
}

/* An instance lasts only as long as its callback. */
static int check_instance(MPI_T_event_instance instance, const void *result)
{
    if (!instance || instance != process->instance)
        return MPI_T_ERR_INVALID_HANDLE;
    return result ? MPI_SUCCESS : MPI_T_ERR_INVALID;
}

/* MPI_T_event_read */
int instance_read(MPI_T_event_instance instance, int element, void *value)
{
    RETURN_IF_ERROR(check_instance(instance, value));
    if (element < 0 || element >= ELEMENT_COUNT)
        return MPI_T_ERR_INVALID_INDEX;
    return answer_int(instance->elements[element], value);
}

/* MPI_T_event_copy */
int instance_copy(MPI_T_event_instance instance, void *copy)
{
    RETURN_IF_ERROR(check_instance(instance, copy));
    memcpy(copy, instance->elements, sizeof instance->elements);
    return MPI_SUCCESS;
}

/* MPI_T_event_get_timestamp */
int instance_get_time(MPI_T_event_instance instance, MPI_Count *time)
{
    RETURN_IF_ERROR(check_instance(instance, time));
    return answer_aint(instance->time_ns, time);
}

/* MPI_T_event_get_source */
int instance_get_source(MPI_T_event_instance instance, int *source)
{
    RETURN_IF_ERROR(check_instance(instance, source));
    return answer_int(0, source);
}
