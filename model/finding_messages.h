/* The formats of messages that one part writes and the advice for Python recognises. */
#pragma once

#include "base/phrase.h"

#define MESSAGE_OTHER_CALL N_("rank %d calls %s where rank %d calls %s")
#define MESSAGE_OTHER_AMOUNT N_("ranks disagree on the amount of data in %s")
#define MESSAGE_OTHER_DTYPE N_("in %s, the array %s has the dtype %s, but the datatype is %s")
#define MESSAGE_SECOND_INIT N_("MPI is initialised a second time")
#define MESSAGE_NEVER_COMPLETED N_("a request from %s is never completed")
