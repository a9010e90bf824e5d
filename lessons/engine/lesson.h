/* A lesson, as its folder describes it. See docs/lessons.md. */
#pragma once

#include <stdint.h>

#include "base/tools/containers.h"
#include "base/tools/problem.h"

/* Where the course finds its parts. It is set once, before anything else here is used. */
struct course {
    const char *mpisim, *share, *language;
};
extern struct course course;

enum step_type {
    STEP_TEXT,
    STEP_SHOW,
    STEP_SIGNATURE,
    STEP_FIGURE,
    STEP_RUN, /* a student's progress counts the steps from here on */
    STEP_PREDICT,
    STEP_VIEW,
    STEP_PUZZLE, /* a hint may follow the steps from here on */
    STEP_EXERCISE,
    STEP_HINT,
    STEP_TYPE_COUNT
};

struct setting {
    const char *name, *value; /* interned */
    int line;
    bool is_indented; /* and so holds only for the case above it */
};

struct lesson_step {
    enum step_type type;
    int line; /* in the file that has the settings */
    GArray *settings;
    char *prose; /* Markdown */
};

struct lesson {
    char *folder, *name; /* the second is the folder's, without its number */
    char *title, *path;  /* printable; of the file that has the settings */
    int number;          /* with which the folder's name begins, or -1 */
    GArray *steps;
    GHashTable *comments; /* from the text of a comment in its code to a translation; or NULL */
};

/* In that language if it has it. Returns NULL, with a problem that names the line. */
struct lesson *lesson_read(const char *folder, const char *language, struct phrase *problem);
/* The same for one that is no file. `name` stands for its path, and `translation` may be NULL. */
struct lesson *lesson_of_text(const char *folder, const char *name, const char *text,
                              const char *translation, struct phrase *problem);
void lesson_free(struct lesson *lesson);
bool lesson_has_language(const char *folder, const char *language);

/* The folders of the lessons that come with mpisim, in order. */
GPtrArray *lesson_folders(void);
/* A lesson's folder, by its number, its name or its path; or NULL. The caller frees it. */
char *lesson_find(const char *name, struct phrase *problem);

static inline const struct lesson_step *lesson_step(const struct lesson *lesson, guint index)
{
    return &g_array_index(lesson->steps, struct lesson_step, index);
}

/* The `index`th hint for the step at `task`, or NULL. */
const struct lesson_step *lesson_hint(const struct lesson *lesson, guint task, guint index);

/* The value of the step's `index`th setting of that name, or NULL. */
const char *step_setting(const struct lesson_step *step, const char *name, int index);
/* Likewise among its commands. */
const struct setting *step_command(const struct lesson_step *step, int index);

/* An exercise as its `index`th case sees it: that case's settings, and then those for every case.
 * The caller frees the settings, which are NULL if there is no such case. */
struct lesson_step step_of_case(const struct lesson_step *step, int index);
/* The names that the step's settings of that name list. The caller frees them. */
GPtrArray *step_files(const struct lesson *lesson, const struct lesson_step *step,
                      const char *name);

/* The path of a lesson's or an example's file, which the caller frees; NULL if there is none. */
char *lesson_file(const struct lesson *lesson, const char *name);

/* lesson_rules.c: returns what is wrong with a step's settings, or "". */
struct phrase step_check(const struct lesson *lesson, const struct lesson_step *step, int *line);
bool is_setting_name(const char *name);

/* excerpt.c: the printable lines that a show step, or a whole file without its opening comment,
 * comes to. NULL if `from` or `to` is not in the file. `comments` is a lesson's, or NULL. */
char **excerpt_of(const char *path, const char *from, const char *to, GHashTable *comments,
                  int *first_line);
/* Likewise, but without the closing braces that follow `to`. */
char **lines_between(const char *path, const char *from, const char *to);
