/* From what a student has handed in to an answer that can be judged. */
#pragma once

#include "lessons/engine/exercise.h"
#include "lessons/engine/grading/hand_ins.h"

struct student_work {
    const struct exercise *exercise;
    struct sandbox *sandbox;
    const char *hand_in_path; /* of one of its parts, outside the sandbox */
    char *folder;             /* the deepest in the sandbox's that holds all of the program */
    GPtrArray *files;         /* paths from there */
    /* Python files count as source files. Otherwise they may only draw a C program's results. */
    bool may_be_python;

    /* Why there is nothing to judge; else NULL. */
    const char *reason;
    struct phrase explanation;
    GArray *notes;  /* phrases: what the student should know of how the work was read */
    char *make_log; /* NULL unless its Makefile failed */
};

static inline bool work_reject(struct student_work *work, const char *reason,
                               struct phrase explanation)
{
    work->reason = reason;
    work->explanation = explanation;
    return false;
}

static inline void work_note(struct student_work *work, struct phrase note)
{
    g_array_append_val(work->notes, note);
}

/* gathering.c: copies and unpacks the hand-in, and lays the exercise's given files over it. The
 * work must be cleared whatever happens. */
bool work_gather(struct student_work *work, const struct hand_in *hand_in, struct phrase *problem);
void work_clear(struct student_work *work);
/* One of its files, as far as that is text. The caller frees it. */
char *work_text(const struct student_work *work, const char *file);
bool work_is_source(const struct student_work *work, const char *file);
/* Whether the file has the name of one of those, in whatever folder. */
bool is_named_among(const GPtrArray *names, const char *file);
/* Whether it also has that lesson file's text. */
bool work_has_unchanged(const struct student_work *work, const GPtrArray *names, const char *file);

/* building.c: false if it is rejected, or after a problem. The caller clears the answer. */
bool work_build(struct student_work *work, struct answer *answer, struct phrase *problem);

/* sources.c: those of the program, or NULL if it is rejected. The caller frees the array. */
GPtrArray *work_sources(struct student_work *work);
