/* Keeps the files that a checked program writes in a folder of their own. */
#ifndef MODEL_PRIVATE_FILES_H
#define MODEL_PRIVATE_FILES_H

#define PRIVATE_FILES_LIBRARY "private-files.so"
/* Names the folder, which need not exist. */
#define PRIVATE_FILES_VARIABLE "MPISIM_PRIVATE_FILES"

#endif
