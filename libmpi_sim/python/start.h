/* An interpreter joins the job only when its program is about to start. By then it has imported
 * NumPy and the like, so the copies that are forked for ranks and executions need not. */
#pragma once

#include <stdbool.h>

/* Returns false unless this is an interpreter that mpisim has started as a rank. */
bool python_postpone(void (*join_job)(void));
