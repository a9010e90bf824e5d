#pragma once

/* An interpreter with mpi4py, and where its files are. The texts are interned. */
struct python_installation {
    const char *interpreter; /* NULL if there is none */
    /* Both list paths as PATH does. */
    const char *packages; /* the folders that mpi4py and NumPy lie in */
    const char *files;    /* all that it reads, those included */
};
