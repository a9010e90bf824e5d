/* What the parts of the diagnosis share. */
#ifndef CHECKER_DIAGNOSIS_H
#define CHECKER_DIAGNOSIS_H

#include "checker/checker.h"
#include "model/function.h"

struct diagnosis {
    const struct facts *facts;
    struct site_resolver *resolver;
    struct trace *trace;
    int program_status; /* that the program chose itself, or -1 */
};

/* Orders a finding after all that happened during the run. */
#define AT_THE_END UINT64_C(0x7fffffffffffffff)

struct place *diagnosis_add_call(struct diagnosis *diagnosis, struct finding *finding, int rank,
                                 struct origin call);
/* An earlier finding that says the same, or else a new one. */
struct finding *diagnosis_finding(struct diagnosis *diagnosis, enum finding_kind kind,
                                  enum severity severity, uint64_t time_ns, const char *message);

/* Adds the place unless the finding has it. */
void diagnosis_add_once(struct diagnosis *diagnosis, struct finding *finding,
                        const struct place_record *place);

/* buffers.c and window_races.c, for a steered run. */
void diagnose_buffers(struct diagnosis *diagnosis);
void diagnose_window_races(struct diagnosis *diagnosis);

/* endings.c */
void diagnose_crashes(struct diagnosis *diagnosis);
void diagnose_early_exits(struct diagnosis *diagnosis);
/* Returns whether another launcher ended the job for a reason that no rank wrote down. */
bool diagnose_lost_ranks(struct diagnosis *diagnosis);
void diagnose_leftovers(struct diagnosis *diagnosis);

/* deadlock.c */
void diagnose_stop(struct diagnosis *diagnosis);

#endif
