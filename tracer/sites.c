/* From an address in a rank to a line of source, through the program's debug information. */
#include <dwarf.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tracer/build_record.h"
#include "tracer/python.h"
#include "tracer/variables.h"

enum { LARGEST_SOURCE_BYTES = 8 << 20 };

struct code_file {
    int descriptor;
    Dwarf *dwarf;
    time_t built_at;
    json_t *links;     /* its build record, if it has one */
    GHashTable *sites; /* by address */
};

struct site_resolver {
    const struct facts *facts;
    struct trace *trace;
    GHashTable *code_files, *sources, *sites; /* by path, by path, and by source and line */
};

static void close_code_file(void *closed)
{
    struct code_file *file = closed;
    json_decref(file->links);
    dwarf_end(file->dwarf);
    close(file->descriptor);
    g_hash_table_unref(file->sites);
    g_free(file);
}

struct site_resolver *site_resolver_new(const struct facts *facts, struct trace *trace)
{
    struct site_resolver *resolver = g_new(struct site_resolver, 1);
    *resolver = (struct site_resolver){
        facts, trace, g_hash_table_new_full(g_str_hash, g_str_equal, NULL, close_code_file),
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL), g_hash_table_new(NULL, NULL)};
    return resolver;
}

void site_resolver_free(struct site_resolver *resolver)
{
    g_hash_table_unref(resolver->code_files);
    g_hash_table_unref(resolver->sources);
    g_hash_table_unref(resolver->sites);
    g_free(resolver);
}

static struct code_file *code_file_at(struct site_resolver *resolver, const char *path)
{
    struct code_file *file = g_hash_table_lookup(resolver->code_files, path);
    if (file)
        return file;
    struct stat status = {0};
    file = g_new0(struct code_file, 1);
    file->descriptor = open(path, O_RDONLY | O_CLOEXEC);
    file->dwarf =
        fstat(file->descriptor, &status) == 0 ? dwarf_begin(file->descriptor, DWARF_C_READ) : NULL;
    file->built_at = status.st_mtime;
    file->links = build_records_in(dwarf_getelf(file->dwarf), NOTE_LINK);
    file->sites = g_hash_table_new(NULL, NULL);
    g_hash_table_insert(resolver->code_files, (char *)path, file);
    return file;
}

/* A file edited since the build would show the wrong lines. One dated ahead was not edited. */
static bool is_as_built(const struct code_file *file, const char *path, time_t saved_at)
{
    const char *hash = build_record_hash_of(json_array_get(file->links, 0), path);
    return hash ? file_has_hash(path, hash) : saved_at <= file->built_at || saved_at > time(NULL);
}

static uint32_t source_at(struct site_resolver *resolver, const char *path,
                          const struct code_file *file)
{
    void *known;
    if (g_hash_table_lookup_extended(resolver->sources, path, NULL, &known))
        return GPOINTER_TO_UINT(known);
    struct stat status;
    g_autofree char *text = NULL, *name = g_path_get_basename(path);
    if (stat(path, &status) == 0 && S_ISREG(status.st_mode) &&
        status.st_size < LARGEST_SOURCE_BYTES && is_as_built(file, path, status.st_mtime))
        g_file_get_contents(path, &text, NULL, NULL);
    uint32_t source = trace_add_source(resolver->trace, name, text);
    g_hash_table_insert(resolver->sources, g_strdup(path), GUINT_TO_POINTER(source));
    return source;
}

static uint32_t site_for(struct site_resolver *resolver, struct site site)
{
    void *key = GSIZE_TO_POINTER((gsize)site.source << 32 | (guint)site.line);
    if (!g_hash_table_contains(resolver->sites, key)) {
        g_hash_table_insert(resolver->sites, key, GUINT_TO_POINTER(resolver->trace->sites->len));
        g_array_append_val(resolver->trace->sites, site);
    }
    return GPOINTER_TO_UINT(g_hash_table_lookup(resolver->sites, key));
}

uint32_t site_at_line(struct site_resolver *resolver, uint32_t site, int line)
{
    uint32_t source = g_array_index(resolver->trace->sites, struct site, site).source;
    return site_for(resolver, (struct site){source, .line = line});
}

static bool is_system_header(const char *path)
{
    /* clang reaches the C++ headers by a way such as /bin/../lib/gcc/.../include/c++. */
    return g_str_has_prefix(path, "/usr/include/") || g_str_has_prefix(path, "/usr/lib/") ||
           strstr(path, "/include/c++/");
}

/* Code inlined from a system header is blamed on the line that called it. */
static const char *leave_system_headers(Dwarf_Die *unit, Dwarf_Addr address, const char *path,
                                        int *line)
{
    g_autofree Dwarf_Die *innermost = NULL, *scopes = NULL;
    Dwarf_Files *files;
    if (!is_system_header(path))
        return path;
    if (dwarf_getscopes(unit, address, &innermost) <= 0 ||
        dwarf_getsrcfiles(unit, &files, NULL) != 0)
        return NULL;
    for (int i = 0, count = dwarf_getscopes_die(innermost, &scopes); i < count; i++) {
        Dwarf_Attribute attribute;
        Dwarf_Word file, call_line;
        if (dwarf_formudata(dwarf_attr(&scopes[i], DW_AT_call_file, &attribute), &file) != 0 ||
            dwarf_formudata(dwarf_attr(&scopes[i], DW_AT_call_line, &attribute), &call_line) != 0)
            continue;
        path = dwarf_filesrc(files, file, NULL, NULL);
        *line = (int)call_line;
        if (path && !is_system_header(path))
            return path;
    }
    return NULL;
}

static bool is_fortran(Dwarf_Die *unit)
{
    int language = dwarf_srclang(unit);
    return language == DW_LANG_Fortran77 || language == DW_LANG_Fortran90 ||
           language == DW_LANG_Fortran95 || language == DW_LANG_Fortran03 ||
           language == DW_LANG_Fortran08;
}

/* The last character before any comment, or 0. `quote` is the one that a line leaves open. */
static char last_of_code(const char *line, char *quote)
{
    char last = '\0';
    for (; *line && (*quote || *line != '!'); line++) {
        if (*quote ? *line == *quote : *line == '"' || *line == '\'')
            *quote = (char)(*quote ? '\0' : *line);
        if (*line != ' ')
            last = *line;
    }
    return last;
}

/* OpenMP's directives, and the lines that are compiled only with it, look like comments. */
static char *without_sentinel(const char *line, bool is_fixed_form)
{
    char *text = g_strdup(line), *mark = text + strspn(text, " ");
    if ((*mark == '!' || (is_fixed_form && mark == text && *mark && strchr("cC*", *mark))) &&
        mark[1] == '$')
        memset(mark, ' ',
               g_ascii_strncasecmp(mark + 2, "omp", 3) == 0 ? 5
               : mark[2] == ' '                             ? 2
                                                            : 0);
    return text;
}

/* gfortran gives a statement the number of its last line, which does not show the call. */
static int first_line_of_statement(const struct source *source, int line)
{
    enum { MARK_COLUMN = 5 };
    const char *ending = strrchr(source->name, '.');
    bool is_fixed_form =
        ending && (!g_ascii_strcasecmp(ending, ".f") || !g_ascii_strcasecmp(ending, ".for"));
    int first = line;
    char last = '\0', quote = '\0';
    for (int at = 1; at <= line && line <= source->line_count; at++) {
        g_autofree char *text = without_sentinel(source->lines[at - 1], is_fixed_form);
        size_t indent = strspn(text, " ");
        bool is_marked = is_fixed_form && indent == MARK_COLUMN && text[indent] != '0';
        if (!text[indent] || *text == '#' || (text[indent] == '!' && !is_marked) ||
            (is_fixed_form && strchr("cC*", *text)))
            continue;
        if (is_fixed_form ? !is_marked : last != '&') {
            first = at;
            quote = '\0';
        }
        last = last_of_code(text, &quote);
    }
    return first;
}

static uint32_t source_in_unit(struct site_resolver *resolver, const struct code_file *file,
                               Dwarf_Die *unit, const char *name)
{
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    g_autofree char *path =
        g_build_filename(folder && !g_path_is_absolute(name) ? folder : "", name, NULL);
    return source_at(resolver, path, file);
}

static uint32_t look_up(struct site_resolver *resolver, struct code_file *file, Dwarf_Addr address)
{
    /* clang writes no table of address ranges, so the units are searched. */
    Dwarf_Die unit;
    for (Dwarf_CU *next = NULL;
         file->dwarf && dwarf_get_units(file->dwarf, next, &next, NULL, NULL, &unit, NULL) == 0;) {
        Dwarf_Line *row = dwarf_haspc(&unit, address) > 0 ? dwarf_getsrc_die(&unit, address) : NULL;
        const char *name = row ? dwarf_linesrc(row, NULL, NULL) : NULL;
        int line;
        if (!name || dwarf_lineno(row, &line) != 0 ||
            !(name = leave_system_headers(&unit, address, name, &line)) || line < 1)
            continue;
        uint32_t source = source_in_unit(resolver, file, &unit, name);
        if (is_fortran(&unit))
            line = first_line_of_statement(resolver->trace->sources->pdata[source], line);
        return site_for(resolver, (struct site){source, .line = line});
    }
    return 0;
}

static struct code_file *code_file_for(struct site_resolver *resolver, int rank, uint64_t address,
                                       uint64_t *bias)
{
    const struct module_record *module;
    if (rank < 0 || rank >= resolver->facts->settings.size)
        return NULL;
    FOR_EACH_RECORD (module, resolver->facts, rank, RECORD_MODULE) {
        if (address < module->start || address >= module->end)
            continue;
        const char *executable = resolver->facts->ranks[rank].executable;
        *bias = module->bias;
        return code_file_at(resolver, module_index == 0 && executable ? executable : module->path);
    }
    return NULL;
}

static uint32_t site_in_python(struct site_resolver *resolver, int rank, uint64_t address)
{
    const struct python_site_record *record =
        python_site_at(resolver->facts, rank, address, FUNCTION_NONE);
    if (!record || record->line < 1)
        return 0;
    uint32_t source =
        source_at(resolver, record->path, &(struct code_file){.built_at = time(NULL)});
    return site_for(resolver, (struct site){source, .line = record->line});
}

static uint32_t site_of_address(struct site_resolver *resolver, int rank, uint64_t address)
{
    uint64_t bias;
    if (address_is_python(address))
        return site_in_python(resolver, rank, address);
    struct code_file *file = code_file_for(resolver, rank, address, &bias);
    if (!file)
        return 0;
    void *key = GSIZE_TO_POINTER(address - bias), *site;
    if (!g_hash_table_lookup_extended(file->sites, key, NULL, &site)) {
        site = GUINT_TO_POINTER(look_up(resolver, file, address - bias));
        g_hash_table_insert(file->sites, key, site);
    }
    return GPOINTER_TO_UINT(site);
}

Dwarf *site_debug_information(struct site_resolver *resolver, int rank, uint64_t address,
                              uint64_t *bias)
{
    struct code_file *file = code_file_for(resolver, rank, address, bias);
    return file ? file->dwarf : NULL;
}

const struct source *site_source_of(struct site_resolver *resolver, int rank, uint64_t address,
                                    Dwarf_Die *declared)
{
    struct code_file *file = code_file_for(resolver, rank, address, &(uint64_t){0});
    Dwarf_Attribute attribute;
    Dwarf_Word number;
    Dwarf_Files *files;
    Dwarf_Die unit;
    /* dwarf_decl_file takes number 0 for none, but it is clang's main file in DWARF 5. */
    if (!file ||
        dwarf_formudata(dwarf_attr_integrate(declared, DW_AT_decl_file, &attribute), &number) !=
            0 ||
        !dwarf_cu_die(attribute.cu, &unit, NULL, NULL, NULL, NULL, NULL, NULL) ||
        dwarf_getsrcfiles(&unit, &files, NULL) != 0)
        return NULL;
    const char *name = dwarf_filesrc(files, number, NULL, NULL);
    if (!name || is_system_header(name))
        return NULL;
    uint32_t source = source_in_unit(resolver, file, &unit, name);
    return resolver->trace->sources->pdata[source];
}

uint32_t site_of_declaration(struct site_resolver *resolver, int rank, uint64_t address,
                             Dwarf_Die *declared)
{
    const struct source *source = site_source_of(resolver, rank, address, declared);
    struct site site;
    return source && dwarf_decl_line(declared, &site.line) == 0 && site.line > 0 &&
                   g_ptr_array_find(resolver->trace->sources, source, &site.source)
               ? site_for(resolver, site)
               : 0;
}

uint32_t site_of_call(struct site_resolver *resolver, int rank, uint64_t return_address)
{
    return site_of_address(resolver, rank, return_address - 1);
}

uint32_t site_of_position(struct site_resolver *resolver, const struct position_record *position)
{
    uint32_t site = 0;
    for (int i = 0; i < MIN(position->frame_count, MOST_FRAMES) && !site; i++)
        site = site_of_address(resolver, position->rank, position->frames[i]);
    return site;
}
