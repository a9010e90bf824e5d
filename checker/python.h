/* Findings about a Python program, in its own terms. */
#pragma once

#include "checker/diagnosis.h"
#include "tracer/python.h"

/* The record of a place in a finding, or NULL if it is not in Python. */
const struct python_site_record *python_site_of(struct diagnosis *diagnosis,
                                                const struct place *place);
enum python_style python_style_of(struct diagnosis *diagnosis, const struct place *place);

/* python_advice.c: what is otherwise in mpi4py than in C. */
void python_explain(struct diagnosis *diagnosis, struct finding *finding);
void python_drop_aftermath(struct diagnosis *diagnosis);
/* python_words.c: the last step of a diagnosis. It puts mpi4py's names in the place of MPI's. */
void python_reword(struct diagnosis *diagnosis);
