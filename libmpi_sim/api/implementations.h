/* All that the entry points generated from model/functions.def call. */
#ifndef LIBMPI_SIM_IMPLEMENTATIONS_H
#define LIBMPI_SIM_IMPLEMENTATIONS_H

#include "libmpi_sim/api/checks.h"
#include "libmpi_sim/coll/collectives.h"
#include "libmpi_sim/comm/topology.h"
#include "libmpi_sim/core/attribute.h"
#include "libmpi_sim/core/environment.h"
#include "libmpi_sim/core/p2p.h"
#include "libmpi_sim/core/status.h"
#include "libmpi_sim/core/tracing.h"
#include "libmpi_sim/datatype/types.h"
#include "libmpi_sim/dynamic/dynamic.h"
#include "libmpi_sim/io/file.h"
#include "libmpi_sim/rma/window.h"
#include "libmpi_sim/tools/tools.h"

#define EXPORTED __attribute__((visibility("default")))

#endif
