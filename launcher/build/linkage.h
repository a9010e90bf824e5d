/* Which MPI a program is linked to, and so which of our libraries it is given. */
#pragma once

#include "launcher/build/program.h"

/* `path` is the program's executable, or a module that it is known to load later. Fails if that
 * needs an MPI, or a part of one, that we cannot stand in for. */
bool linkage_inspect(struct program *program, const char *path, struct phrase *problem);

/* Adds what makes the loader give the program that library, and a simulated rank our OpenMP. */
char **linkage_environment(char **environment, const struct program *program, bool is_simulated);
/* Adds what that MPI's own launcher tells a rank. `rank` is negative if it is not known yet. */
char **linkage_describe_rank(char **environment, const struct program *program, int rank, int size);
