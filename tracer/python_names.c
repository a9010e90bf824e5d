/* mpi4py's names for MPI's functions, constants and datatypes. */
#include "tracer/python.h"

/* The first pattern that matches the name, without its MPI_, gives the method. */
static const struct {
    const char *pattern, *method;
} methods[] = {
    {"Comm_(rank|size|group|remote_size|remote_group)", "comm.Get_\\1"},
    {"Comm_(.*)", "comm.\\u\\1"},
    {"Win_(create|allocate)(.*)", "MPI.Win.\\u\\1\\2"},
    {"Win_(.*)", "win.\\u\\1"},
    {"(R?[Pp]ut|R?[Gg]et|R?[Aa]ccumulate|R?[Gg]et_accumulate|Fetch_and_op|Compare_and_swap)",
     "win.\\1"},
    {"File_open", "MPI.File.Open"},
    {"File_(.*)", "file.\\u\\1"},
    {"Type_(commit|free|dup|create_.*|get_.*)", "datatype.\\u\\1"},
    {"Type_size", "datatype.Get_size"},
    {"Type_(.*)", "datatype.Create_\\1"},
    {"Group_(.*)", "group.\\u\\1"},
    {"Session_init", "MPI.Session.Init"},
    {"Session_(.*)", "session.\\u\\1"},
    {"(Op|Info)_create", "MPI.\\1.Create"},
    {"(Op|Info|Request)_(.*)", "\\l\\1.\\u\\2"},
    {"(Wait|Test)(all|any|some)", "MPI.Request.\\1\\2"},
    {"Startall", "MPI.Prequest.Startall"},
    {"(Wait|Test|Start|Cancel|Pready.*|Parrived)", "request.\\1"},
    {"Mrecv", "message.Recv"},
    {"Imrecv", "message.Irecv"},
    {"Get_(count|elements)", "status.\\0"},
    {"(Cart|Graph|Dist_graph)_create(.*)", "comm.Create_\\l\\1\\2"},
    {"Cart_(shift|sub)", "comm.\\u\\1"},
    {"Cart_coords", "comm.Get_coords"},
    {"Cart_rank", "comm.Get_cart_rank"},
    {"Intercomm_create", "comm.Create_intercomm"},
    {"Intercomm_merge", "comm.Merge"},
    {"Dims_create", "MPI.Compute_dims"},
    {"Buffer_(attach|detach)", "MPI.\\u\\1_buffer"},
    {"(?i).*(send|recv|probe|cast|gather|scatter|toall|reduce|scan|barrier|abort).*", "comm.\\0"},
    {"(SOURCE|TAG|ERROR)", "\\L\\1"},
    {".*", "MPI.\\0"},
};

bool python_has_form_for_objects(const char *method)
{
    return !g_str_has_prefix(method, "win.") &&
           g_regex_match_simple(
               "\\b(I?[BbSs]?[Ss]end|I?[Rr]ecv|Sendrecv|I?[Mm]?[Pp]robe|(Wait|Test)(all|any|some)?|"
               "Bcast|Gather|Scatter|Allgather|Alltoall|Reduce|Allreduce|Scan|Exscan)$",
               method, G_REGEX_RAW, 0);
}

static enum function function_called(const char *name)
{
    g_autofree char *whole = g_strdup_printf("MPI_%.*s", (int)strcspn(name, " "), name);
    enum function function = FUNCTION_COUNT - 1;
    while (function && g_ascii_strcasecmp(function_name(function), whole) != 0)
        function--;
    return function;
}

enum function python_function_for_objects(const char *method)
{
    static GHashTable *known; /* it is asked for each event of a trace */
    const char *name = strrchr(method, '.') ? strrchr(method, '.') + 1 : method;
    void *function;
    if (!g_ascii_islower(*name))
        return FUNCTION_NONE;
    known = known ? known : g_hash_table_new(g_str_hash, g_str_equal);
    if (!g_hash_table_lookup_extended(known, name, NULL, &function))
        g_hash_table_insert(known, (char *)g_intern_string(name),
                            function = GUINT_TO_POINTER(function_called(name)));
    return GPOINTER_TO_UINT(function);
}

static char *method_for(const char *name)
{
    for (size_t i = 0;; i++) {
        g_autofree char *whole = g_strdup_printf("^(?:%s)$", methods[i].pattern);
        g_autoptr(GRegex) regex = g_regex_new(whole, G_REGEX_RAW, 0, NULL);
        g_autoptr(GMatchInfo) match = NULL;
        if (g_regex_match(regex, name, 0, &match))
            return g_match_info_expand_references(match, methods[i].method, NULL);
    }
}

const char *python_name_of(const char *mpi_name, bool is_for_objects)
{
    static GHashTable *known[2]; /* a check asks for the same names after every execution */
    GHashTable **table = &known[is_for_objects];
    *table = *table ? *table : g_hash_table_new(NULL, NULL);
    mpi_name = g_intern_string(mpi_name);
    if (!g_str_has_prefix(mpi_name, "MPI_"))
        return mpi_name;
    if (!g_hash_table_contains(*table, mpi_name)) {
        g_autofree char *plain =
            g_strndup(mpi_name + strlen("MPI_"), strlen(mpi_name) - strlen("MPI_") -
                                                     (g_str_has_suffix(mpi_name, "_c") ? 2 : 0));
        g_autofree char *name = method_for(plain);
        if (is_for_objects && python_has_form_for_objects(name))
            strrchr(name, '.')[1] = g_ascii_tolower(strrchr(name, '.')[1]);
        g_hash_table_insert(*table, (char *)mpi_name, (char *)g_intern_string(name));
    }
    return g_hash_table_lookup(*table, mpi_name);
}

const char *python_method_of(const struct python_site_record *site)
{
    g_autofree char *method = g_strndup(site->method, sizeof site->method);
    return *method ? interned_printable(method)
                   : python_name_of(function_name(site->caller.function), false);
}

const char *python_dtype_of(const char *datatype)
{
    static const char *const dtypes[][2] = {{"MPI_DOUBLE", "float64"},
                                            {"MPI_FLOAT", "float32"},
                                            {"MPI_LONG", "int64"},
                                            {"MPI_LONG_LONG", "int64"},
                                            {"MPI_LONG_LONG_INT", "int64"},
                                            {"MPI_INT64_T", "int64"},
                                            {"MPI_INT", "int32"},
                                            {"MPI_INT32_T", "int32"},
                                            {"MPI_SHORT", "int16"},
                                            {"MPI_SIGNED_CHAR", "int8"},
                                            {"MPI_UNSIGNED_LONG", "uint64"},
                                            {"MPI_UNSIGNED", "uint32"},
                                            {"MPI_UNSIGNED_SHORT", "uint16"},
                                            {"MPI_UNSIGNED_CHAR", "uint8"},
                                            {"MPI_C_BOOL", "bool"},
                                            {"MPI_C_FLOAT_COMPLEX", "complex64"},
                                            {"MPI_C_COMPLEX", "complex64"},
                                            {"MPI_C_DOUBLE_COMPLEX", "complex128"}};
    for (size_t i = 0; i < G_N_ELEMENTS(dtypes); i++)
        if (strcmp(dtypes[i][0], datatype) == 0)
            return dtypes[i][1];
    return NULL;
}
