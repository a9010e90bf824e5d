/* With mpif.h no compiler looks at a call's arguments. They are read from the source here, and held
 * against the declarations in the debug information. */
#include "base/hash.h"
#include "checker/causes.h"
#include "checker/misfit.h"
#include "checker/statements.h"

enum { MOST_FORMALS = 14, DEFAULT_BYTES = 4, WIDE_BYTES = 8 };

static const struct signature {
    int count;
    struct formal {
        const char *name;
        enum {
            FORMAL_OTHER,
            FORMAL_STATUS,
            FORMAL_DEFAULT_INTEGER,
            FORMAL_AINT_INTEGER,
            FORMAL_OFFSET_INTEGER,
            FORMAL_COUNT_INTEGER,
        } form;
    } formals[MOST_FORMALS];
} signatures[FUNCTION_COUNT] = {
#include "fortran_signatures.def"
};

struct written_call {
    struct diagnosis *diagnosis;
    struct fortran_call_record made;
    GPtrArray *arguments; /* without blanks */
};

/* Splits at those separators that are in no brackets, and stops at a bracket that closes none.
 * Returns whether it met one. */
static bool split(const char *text, const char *separators, GPtrArray *parts)
{
    GString *part = g_string_new("");
    int depth = 0;
    for (; *text && (depth += !!strchr("([", *text) - !!strchr(")]", *text)) >= 0; text++) {
        if (depth == 0 && strchr(separators, *text)) {
            g_ptr_array_add(parts, g_strdup(part->str));
            g_string_truncate(part, 0);
        } else if (*text != ' ') {
            g_string_append_c(part, *text);
        }
    }
    g_ptr_array_add(parts, g_string_free(part, false));
    return *text;
}

/* Only of a statement with one call, none of whose arguments has a keyword. */
static bool read_call(struct written_call *self, const char *statement)
{
    g_auto(GStrv) parts = g_regex_split_simple("\\bcall\\s*p?(mpi_\\w+)", statement,
                                               G_REGEX_CASELESS | G_REGEX_RAW, 0);
    if (g_strv_length(parts) != 3)
        return false;
    struct call_site *caller = &self->made.caller;
    for (unsigned function = 1; function < FUNCTION_COUNT && !caller->function; function++)
        if (g_ascii_strcasecmp(function_name(function), parts[1]) == 0)
            caller->function = function;
    const char *list = g_strchug(parts[2]);
    if (g_ascii_strcasecmp(function_name(caller->function), parts[1]) != 0 ||
        (*list == '(' ? !split(list + 1, ",", self->arguments) : *list && *list != ';'))
        return false;
    if (self->arguments->len == 1 && !*(char *)self->arguments->pdata[0])
        g_ptr_array_set_size(self->arguments, 0);
    FOR_EACH_POINTER (const char, argument, self->arguments)
        if (text_matches(argument, "^\\w+=[^=]", ""))
            return false;
    return signatures[caller->function].count > 0;
}

/* Of a name, or of an element or a section of an array. */
static bool variable_of(const struct written_call *self, const char *text, struct variable *found)
{
    g_autofree char *name = g_strndup(text, strcspn(text, "("));
    return text_matches(text, "^[A-Za-z]\\w*(\\([^%]*\\))?$", "") &&
           variable_named(self->diagnosis->resolver, self->made.rank,
                          self->made.caller.return_address - 1, name, found);
}

/* The size of an integer expression, which is that of its widest operand; 0 if it is not known. */
static int integer_bytes(const struct written_call *self, const char *expression)
{
    g_autoptr(GPtrArray) operands = g_ptr_array_new_with_free_func(g_free);
    split(expression, "+-*/", operands);
    int widest = 0;
    FOR_EACH_POINTER (const char, operand, operands) {
        struct variable variable;
        struct value_type type = {0};
        if (!*operand)
            continue;
        if (text_matches(operand, "^\\d+$", ""))
            type.bytes = DEFAULT_BYTES;
        else if (*operand == '(')
            type.bytes = integer_bytes(self, operand + 1);
        else if (variable_of(self, operand, &variable))
            type = type_spot(variable.type, true, 0, 0).type;
        if (type.bytes == 0 || (*type.name && !g_str_has_prefix(type.name, "integer")))
            return 0;
        widest = MAX(widest, type.bytes);
    }
    return widest;
}

static struct finding *add(const struct written_call *self, enum finding_kind kind,
                           enum cause_id cause, struct phrase problem)
{
    struct diagnosis *diagnosis = self->diagnosis;
    struct finding *finding = diagnosis_finding(
        diagnosis, kind, SEVERITY_ERROR, self->made.time_ns,
        phrase("in %s, %s", function_name(self->made.caller.function), problem.text));
    diagnosis_add_once(diagnosis, finding, self->made.rank, self->made.caller, (struct phrase){""});
    finding_blame(finding, cause);
    drop_results_of(diagnosis, finding);
    return finding;
}

static bool has_all_arguments(const struct written_call *self, const struct signature *signature)
{
    if ((int)self->arguments->len == signature->count)
        return true;
    g_autoptr(GString) names = g_string_new(signature->formals->name);
    for (int i = 1; i < signature->count; i++)
        g_string_append_printf(names, ", %s", signature->formals[i].name);
    explain(add(self, FINDING_INVALID_ARGUMENT, CAUSE_FORTRAN_ARGUMENT_COUNT,
                phrase("the number of arguments is %d, but must be %d", (int)self->arguments->len,
                       signature->count)),
            phrase("with mpif.h the compiler does not count them, and MPI reads and writes through "
                   "whatever lies in each one's place."),
            phrase("give exactly these arguments: %s. With \"use mpi\" the compiler checks that.",
                   names->str));
    return false;
}

static bool is_linked(const struct written_call *self, const char *symbol)
{
    return symbol_is_linked(self->diagnosis->resolver, self->made.rank,
                            self->made.caller.return_address - 1, symbol);
}

/* Each library's mpif.h is known by a common block: ours, Open MPI's, or else MPICH's. */
static int status_bytes(const struct written_call *self)
{
    return is_linked(self, "mpisim_status_ignore_")        ? 32
           : is_linked(self, "mpi_fortran_status_ignore_") ? 24
                                                           : 20;
}

/* A dummy argument may stand for more than it declares. */
static bool has_room_for_status(const struct written_call *self, const char *argument)
{
    int bytes = status_bytes(self);
    struct variable variable;
    if (!variable_of(self, argument, &variable) || variable.is_indirect || variable.bytes == 0 ||
        variable.bytes >= (unsigned)bytes || type_is_descriptor(&variable.type))
        return true;
    explain(add(self, FINDING_BUFFER_OVERRUN, CAUSE_FORTRAN_STATUS_SIZE,
                phrase("the variable %s is too small to hold a status", variable.name)),
            phrase("a status takes %d bytes, and %s has %lu, so MPI writes over what follows it.",
                   bytes, variable.name, variable.bytes),
            phrase("declare it as integer :: %s(MPI_STATUS_SIZE), with a second dimension where "
                   "the call gives several.",
                   variable.name));
    return false;
}

static bool is_of_right_kind(const struct written_call *self, const struct formal *formal,
                             const char *argument)
{
    static const char *const kinds[] = {[FORMAL_DEFAULT_INTEGER] = "MPI_INTEGER_KIND",
                                        [FORMAL_AINT_INTEGER] = "MPI_ADDRESS_KIND",
                                        [FORMAL_OFFSET_INTEGER] = "MPI_OFFSET_KIND",
                                        [FORMAL_COUNT_INTEGER] = "MPI_COUNT_KIND"};
    bool is_default = formal->form == FORMAL_DEFAULT_INTEGER;
    int wanted = is_default ? DEFAULT_BYTES : WIDE_BYTES, given = integer_bytes(self, argument);
    if (given == 0 || given == wanted)
        return true;
    explain(add(self, FINDING_INVALID_ARGUMENT, CAUSE_FORTRAN_INTEGER_KIND,
                phrase("%s is an integer of the wrong kind", formal->name)),
            phrase("%s has %d bytes, and MPI takes %d. With mpif.h the compiler neither notices "
                   "nor converts it.",
                   argument, given, wanted),
            is_default ? phrase("pass a default integer.")
                       : phrase("pass an integer(kind=%s).", kinds[formal->form]));
    return false;
}

/* There the compiler has checked the call, and ierror is optional. The module may come by way of
 * another, so the source alone does not tell. Of another MPI's bindings, a program names only those
 * that it calls. */
static bool may_use_mpi_f08(const struct written_call *self, uint32_t site)
{
    g_autofree char *name = g_ascii_strdown(function_name(self->made.caller.function), -1),
                    *usual = g_strconcat(name, "_", NULL),
                    *typed = g_strconcat(name, "_f08_", NULL),
                    *described = g_strconcat(name, "_f08ts_", NULL);
    return !source_matches(self->diagnosis->trace, site, "(?i)include\\s*.mpif\\.h", "") &&
           (is_linked(self, "pmpi_init_f08_") || !is_linked(self, usual) ||
            is_linked(self, typed) || is_linked(self, described));
}

static bool is_sound(struct diagnosis *diagnosis, struct fortran_call_record made)
{
    g_autoptr(GPtrArray) arguments = g_ptr_array_new_with_free_func(g_free);
    struct written_call self = {diagnosis, made, arguments};
    uint32_t site = site_of_call(diagnosis->resolver, made.rank, made.caller.return_address);
    /* A macro may stand for several arguments. */
    if (!site_is_in_fortran(diagnosis->trace, site) ||
        !read_call(&self, statement_of_site(diagnosis->trace, site)) ||
        source_matches(diagnosis->trace, site, "^#\\s*define.*,", "") ||
        may_use_mpi_f08(&self, site))
        return true;
    const struct signature *signature = &signatures[self.made.caller.function];
    bool is_right = has_all_arguments(&self, signature);
    for (int i = 0; is_right && i < signature->count; i++) {
        const struct formal *formal = &signature->formals[i];
        if (formal->form == FORMAL_STATUS)
            is_right = has_room_for_status(&self, arguments->pdata[i]);
        else if (formal->form != FORMAL_OTHER)
            is_right = is_of_right_kind(&self, formal, arguments->pdata[i]);
    }
    return is_right;
}

/* A binding may crash before the library hears of the call, or after it has returned. */
static void examine_crash(struct diagnosis *diagnosis, const struct position_record *crash)
{
    struct fortran_call_record made = {crash->rank, crash->call, crash->time_ns};
    if (!is_sound(diagnosis, made))
        return;
    for (int i = 0; i < MIN(crash->frame_count, MOST_FRAMES); i++) {
        made.caller = call_site_at((void *)(uintptr_t)(crash->frames[i] + 1), FUNCTION_NONE);
        if (site_of_call(diagnosis->resolver, crash->rank, made.caller.return_address)) {
            is_sound(diagnosis, made);
            return;
        }
    }
}

/* A check has every call. Other runs have those at which something went wrong. */
void diagnose_fortran_calls(struct diagnosis *diagnosis)
{
    const struct facts *facts = diagnosis->facts;
    g_autoptr(GHashTable) own = g_hash_table_new(NULL, NULL);
    GHashTable *sound = facts->sound_buffers ? facts->sound_buffers : own;
    FOR_EACH_POINTER (const struct fortran_call_record, made,
                      facts->search_records[RECORD_FORTRAN_CALL]) {
        void *key =
            AS_KEY(hash_pair(made->caller.function,
                             facts_code_offset(facts, made->rank, made->caller.return_address)));
        if (!g_hash_table_contains(sound, key) && is_sound(diagnosis, *made))
            g_hash_table_add(sound, key);
    }
    FOR_EACH_POINTER (const struct finding_record, record, facts->findings)
        if (record->severity == SEVERITY_ERROR && record->place_count > 0)
            is_sound(diagnosis, (struct fortran_call_record){
                                    record->places->rank, record->places->caller, record->time_ns});
    for (int rank = 0; rank < facts->settings.size; rank++)
        if (facts_position(facts, rank, POSITION_CRASHED))
            examine_crash(diagnosis, facts_position(facts, rank, POSITION_CRASHED));
}
