/* MPE's logging calls. Their states and events appear on mpisim's timeline. */
#ifndef MPE_H
#define MPE_H

#include <mpi.h>

#ifdef __cplusplus
extern "C" {
#endif

#define MPE_LOG_OK 0

int MPE_Init_log(void);
int MPE_Initialized_logging(void);

/* Logging is on from the start. */
int MPE_Start_log(void);
int MPE_Stop_log(void);

/* Event numbers that nothing else uses. */
int MPE_Log_get_event_number(void);
int MPE_Log_get_state_eventIDs(int *first, int *last);
int MPE_Log_get_solo_eventID(int *event);

/* A state lasts from one event to another. Only one rank need describe it. */
int MPE_Describe_state(int first, int last, const char *name, const char *colour);
int MPE_Describe_event(int event, const char *name, const char *colour);
int MPE_Log_event(int event, int data, const char *text);

int MPE_Log_sync_clocks(void);

/* When the run is over, its trace is saved under this name. */
int MPE_Finish_log(const char *path);

#ifdef __cplusplus
}
#endif

#endif
