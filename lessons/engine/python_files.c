#include "lessons/engine/python_files.h"

#include "base/tools/containers.h"

bool python_imports(const char *code, const char *file)
{
    if (!is_python_source(file))
        return false;
    g_autofree char *folder = g_path_get_dirname(file),
                    *module =
                        strcmp(basename(file), "__init__.py") == 0
                            ? g_path_get_basename(folder)
                            : g_strndup(basename(file), strlen(basename(file)) - strlen(".py"));
    g_autofree char *name = g_regex_escape_string(module, -1),
                    *pattern = g_strdup_printf(
                        "^[ \\t]*(from\\s+[\\w.]*\\b%s\\b|(from\\s+[\\w.]+\\s+)?import\\s+"
                        "([\\w.]+(\\s+as\\s+\\w+)?\\s*,\\s*)*[\\w.]*\\b%s\\b)",
                        name, name);
    return g_regex_match_simple(pattern, code, G_REGEX_RAW | G_REGEX_MULTILINE, 0);
}

static bool is_imported(const GPtrArray *paths, const char *file)
{
    FOR_EACH_POINTER (const char, path, paths) {
        g_autofree char *code = NULL;
        if (path != file && is_python_source(path) &&
            g_file_get_contents(path, &code, NULL, NULL) && python_imports(code, file))
            return true;
    }
    return false;
}

const char *python_script_among(const GPtrArray *paths)
{
    FOR_EACH_POINTER (const char, path, paths)
        if (is_python_source(path) && !is_imported(paths, path))
            return basename(path);
    return NULL;
}
