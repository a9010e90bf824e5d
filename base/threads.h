/* What Linux says that this process's threads are doing. Only a real run has to ask. */
#pragma once

#include <stdbool.h>

/* Whether another than the caller is running, or in a wait that time or the outside world ends. The
 * threads of UCX and PMIx, which wait in poll or epoll, do not count. */
bool threads_have_free_one(void);
