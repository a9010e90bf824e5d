/* Finds the ranks that disagree about a collective call, and shows both sides. */
#include "base/hash.h"
#include "base/units.h"
#include "libmpi_sim/coll/executor.h"
#include "model/finding_messages.h"
#include <sys/param.h>

enum { CALLS_COMPARED_AT_ONCE = 1024, CALLS_PER_DIGEST = 256 };
#define DIGEST_BASE UINT64_C(0x9e3779b97f4a7c15)

static struct finding_record about_both(const struct collective_entry *first,
                                        const struct collective_entry *second,
                                        enum severity severity, struct phrase message)
{
    struct finding_record finding = finding_here(FINDING_COLLECTIVE_MISMATCH, severity, message);
    finding.place_count = 0;
    finding_add_place(&finding, first->rank, first->caller, (struct phrase){""});
    finding_add_place(&finding, second->rank, second->caller, (struct phrase){""});
    return finding;
}

static RARELY _Noreturn void refuse_other_call(const struct collective_entry sides[2],
                                               const char *comm_name)
{
    struct finding_record finding = about_both(
        &sides[0], &sides[1], SEVERITY_ERROR,
        phrase(MESSAGE_OTHER_CALL, sides[0].rank, function_name(sides[0].caller.function),
               sides[1].rank, function_name(sides[1].caller.function)));
    finding.why = *comm_name
                      ? phrase("collective calls on %s are matched by their order alone, and these "
                               "two are in the same place in that order.",
                               comm_name)
                      : phrase("collective calls on a communicator are matched by their order "
                               "alone, and these two are in the same place in that order.");
    finding.fix = phrase("let every rank make the same collective calls in the same order.");
    report_and_stop(&finding);
}

static RARELY _Noreturn void refuse_other_root(const struct collective_entry sides[2])
{
    struct finding_record finding =
        about_both(&sides[0], &sides[1], SEVERITY_ERROR,
                   phrase("ranks %d and %d name different roots in %s", sides[0].rank,
                          sides[1].rank, function_name(sides[0].caller.function)));
    for (int i = 0; i < 2; i++)
        finding.places[i].detail = phrase("says that the root is %d", sides[i].root);
    finding.why =
        phrase("a collective call has one root, and every rank must name that same rank.");
    finding.fix = phrase("pass the same root on every rank.");
    report_and_stop(&finding);
}

static struct phrase operation_of(const struct collective_entry *entry)
{
    const struct op *op = object_find_by_index(entry->operation, HANDLE_OP);
    return op ? phrase("reduces with %s", op->predefined->name)
              : phrase("reduces with an operation of its own");
}

static struct phrase amount_of(const struct collective_entry *entry)
{
    uint32_t element = entry->signature < PREDEFINED_HANDLES ? (uint32_t)entry->signature : 0;
    return phrase("gives the amount as %s", datatype_amount(element, (uint64_t)entry->bytes).text);
}

static void explain_amounts(struct finding_record *finding)
{
    finding->why =
        phrase("in a collective call, what one rank sends must be exactly what the other expects.");
    finding->fix = phrase("make the counts and datatypes agree; in a gather or a scatter, a count "
                          "is for one rank's share, "
                          "not for all ranks together.");
}

static void explain_types(struct finding_record *finding, const char *function)
{
    finding->kind = FINDING_TYPE_MISMATCH;
    finding->message = phrase("ranks disagree on the types of the data in %s", function);
    finding_explain_type_mismatch(finding);
}

static RARELY void warn_of_other_data(const struct collective_entry sides[2])
{
    const char *function = function_name(sides[0].caller.function);
    bool same_operation = sides[0].operation == sides[1].operation;
    struct finding_record finding =
        about_both(&sides[0], &sides[1], SEVERITY_WARNING, (struct phrase){""});
    for (int i = 0; i < 2; i++)
        finding.places[i].detail = same_operation ? amount_of(&sides[i]) : operation_of(&sides[i]);
    if (!same_operation) {
        finding.message = phrase("ranks name different reductions in %s", function);
        finding.why = phrase("each rank applies its own operation to the part that it handles, so "
                             "the result is neither.");
        finding.fix = phrase("pass the same operation on every rank.");
    } else if (sides[0].bytes != sides[1].bytes) {
        finding.message = phrase(MESSAGE_OTHER_AMOUNT, function);
        explain_amounts(&finding);
    } else {
        explain_types(&finding, function);
    }
    if (finding_is_new(finding.kind))
        report(&finding);
}

/* A type of one element is known by that element, so that a finding can name it. */
static uint64_t signature_of(const struct datatype *type, int64_t bytes)
{
    if (!type || bytes == 0 || type->element == element_of(MPI_PACKED))
        return 0;
    return type->element ? type->element : datatype_signature(type, bytes) | PREDEFINED_HANDLES;
}

static bool enter_collective(const struct comm *comm, const struct collective_entry *own,
                             struct collective_entry *earlier)
{
    return verify_is_on() && comm
               ? verify_enter_collective(comm, own, earlier)
               : collective_table_enter(&process->host.job->collectives, own, earlier);
}

/* `comm` is NULL if it may be gone. */
static OUT_OF_LINE void compare_with_others(const struct collective_entry *own,
                                            const struct comm *comm)
{
    struct collective_entry earlier;
    if (!enter_collective(comm, own, &earlier))
        return;
    bool is_lower = own->rank < earlier.rank;
    const struct collective_entry sides[2] = {is_lower ? *own : earlier, is_lower ? earlier : *own};
    if (function_plain(own->caller.function) != function_plain(earlier.caller.function) ||
        python_styles_differ(own->caller, earlier.caller))
        refuse_other_call(sides, comm ? comm_name(comm) : "");
    if (own->root != earlier.root)
        refuse_other_root(sides);
    if (own->operation != earlier.operation || own->bytes != earlier.bytes ||
        (own->signature && earlier.signature && own->signature != earlier.signature))
        warn_of_other_data(sides);
}

void agreement_catch_up(void)
{
    uint64_t count = MIN(process->unentered_count, REMEMBERED_COLLECTIVES);
    process->unentered_count = 0;
    for (uint64_t i = 0; i < count; i++)
        compare_with_others(&process->unentered[i], NULL);
}

static OUT_OF_LINE void compare_digests(struct collective_entry own, uint64_t digest)
{
    struct collective_entry earlier;
    own.key = ~own.key;
    own.signature = digest;
    if (!collective_table_enter(&process->host.job->collectives, &own, &earlier) ||
        earlier.signature == digest || !finding_is_new(FINDING_COLLECTIVE_MISMATCH))
        return;
    struct finding_record finding = about_both(
        &earlier, &own, SEVERITY_WARNING,
        phrase("ranks disagree about one of their last %d collective calls", CALLS_PER_DIGEST));
    finding.why = phrase("the call, its root, its reduction or its amount differs; these lines are "
                         "only where it was noticed.");
    finding.fix = phrase("run the program in the simulator, which names the call.");
    report(&finding);
}

static ALWAYS_INLINE void describe_call(struct collective_entry *own, const struct plan *plan,
                                        uint64_t sequence)
{
    bool is_inter = comm_is_inter(plan->comm);
    own->key = plan->comm->identity + sequence;
    own->caller = current_call->caller;
    own->bytes = plan->agreed_type ? plan->agreed_bytes : -1;
    own->signature = signature_of(plan->agreed_type, plan->agreed_bytes);
    own->rank = process->host.rank;
    own->root = is_inter ? NO_ROOT : plan->call.root;
    own->operation =
        plan->op && plan->op->predefined && !is_inter ? object_index(&plan->op->object) : 0;
}

static OUT_OF_LINE void compare_at_once(const struct plan *plan, uint64_t sequence)
{
    struct collective_entry own = {0};
    describe_call(&own, plan, sequence);
    compare_with_others(&own, plan->comm);
    verify_in_place(plan->comm, &plan->call);
}

void agreement_check(const struct plan *plan, uint64_t sequence)
{
    struct comm *comm = plan->comm;
    if (!comm->identity || process->launcher != LAUNCHED_BY_MPISIM)
        return;
    if (!process->device->runs_in_parallel || sequence < CALLS_COMPARED_AT_ONCE) {
        compare_at_once(plan, sequence);
        return;
    }
    /* Ranks that run at once would fight over the table's cache lines. In a long run they
     * compare digests instead, and their latest calls one by one only when they have to wait for
     * long. */
    struct comm *counted = comm->lender ? comm->lender : comm;
    if (!process->unentered)
        process->unentered = allocate(REMEMBERED_COLLECTIVES, sizeof *process->unentered);
    /* In place, since copying it would wait until the message before it had left the core. */
    struct collective_entry *own =
        &process->unentered[process->unentered_count++ % REMEMBERED_COLLECTIVES];
    describe_call(own, plan, sequence);
    counted->digest = counted->digest * DIGEST_BASE +
                      (function_plain(own->caller.function) ^ (uint64_t)own->root << 16 ^
                       (uint64_t)own->operation << 48) +
                      (uint64_t)own->bytes * DIGEST_BASE;
    if (sequence % CALLS_PER_DIGEST == 0) {
        compare_digests(*own, counted->digest);
        counted->digest = 0;
    }
}

/* Whether an earlier rank gave another value, and that is news. The caller's is the second side. */
static bool argument_differs(const struct comm *comm, const char *name, int topic, uint64_t value,
                             struct collective_entry sides[2])
{
    if (!comm->identity || process->launcher != LAUNCHED_BY_MPISIM)
        return false;
    sides[0] = sides[1] =
        (struct collective_entry){.key = hash_pair(comm->identity + comm->collectives_started,
                                                   hash_pair(hash_text(name), (uint64_t)topic)),
                                  .caller = current_call->caller,
                                  .signature = value,
                                  .rank = process->host.rank};
    return enter_collective(comm, &sides[1], &sides[0]) && sides[0].signature != value &&
           function_plain(sides[0].caller.function) == function_plain(sides[1].caller.function) &&
           finding_is_new(FINDING_COLLECTIVE_MISMATCH);
}

static RARELY void warn_of_option(const struct collective_entry sides[2], const char *option)
{
    struct finding_record finding =
        about_both(&sides[0], &sides[1], SEVERITY_WARNING,
                   phrase("in %s, %s", function_name(sides[0].caller.function),
                          phrase("only some ranks give %s", option).text));
    for (int i = 0; i < 2; i++)
        finding.places[i].detail =
            sides[i].signature ? phrase("gives it") : phrase("does not give it");
    finding.why = phrase("in this call MPI wants it from all ranks or from none, since a library "
                         "may choose its algorithm by it.");
    finding.fix = phrase("pass %s on every rank, or on none.", option);
    report(&finding);
}

void agreement_check_option(const struct comm *comm, const char *option, bool is_given)
{
    struct collective_entry sides[2];
    if (argument_differs(comm, option, 0, is_given, sides))
        warn_of_option(sides, option);
}

static RARELY void warn_of_argument(const struct collective_entry sides[2], const char *name)
{
    struct finding_record finding =
        about_both(&sides[0], &sides[1], SEVERITY_WARNING,
                   phrase("in %s, %s", function_name(sides[0].caller.function),
                          phrase("the ranks give different values for %s", name).text));
    finding.why =
        phrase("each rank goes by its own value, so they get different ideas of one communicator.");
    finding.fix = phrase("let all members of the new communicator pass the same %s.", name);
    report(&finding);
}

void agreement_check_argument(const struct comm *comm, const char *name, int topic, uint64_t digest)
{
    struct collective_entry sides[2];
    if (argument_differs(comm, name, topic, digest, sides))
        warn_of_argument(sides, name);
}

static struct finding_record about_receive(const struct transfer *receive, enum severity severity,
                                           struct phrase sent, struct phrase expected)
{
    agreement_catch_up();
    struct finding_record finding = about_both(
        &(struct collective_entry){.rank = receive->process, .caller = receive->arrival.caller},
        &(struct collective_entry){.rank = process->host.rank, .caller = receive->caller}, severity,
        (struct phrase){""});
    finding.places[0].detail = phrase("sends %s", sent.text);
    finding.places[1].detail = phrase("expects %s", expected.text);
    return finding;
}

struct finding_record agreement_wrong_length(const struct transfer *transfer,
                                             enum severity severity)
{
    struct finding_record finding = about_receive(
        transfer, severity, size_phrase(transfer->arrival.bytes), size_phrase(transfer->bytes));
    finding.message = phrase(MESSAGE_OTHER_AMOUNT, function_name(transfer->caller.function));
    explain_amounts(&finding);
    return finding;
}

void agreement_report_other_types(const struct typed_transfer *receive)
{
    const struct transfer *transfer = &receive->transfer;
    struct finding_record finding =
        about_receive(transfer, SEVERITY_WARNING,
                      datatype_amount(transfer->arrival.element_type, transfer->bytes),
                      datatype_amount(receive->stream.type->element, transfer->bytes));
    explain_types(&finding, function_name(transfer->caller.function));
    if (finding_is_new(finding.kind))
        report(&finding);
}

static RARELY int report_unequal_sides(const struct plan *plan, struct region from,
                                       struct region to)
{
    fail_describe("the rank sends itself %s but expects %s",
                  datatype_amount(plan_stream(plan, from).type->element, (uint64_t)from.bytes).text,
                  datatype_amount(plan_stream(plan, to).type->element, (uint64_t)to.bytes).text);
    failure()->kind = FINDING_COLLECTIVE_MISMATCH;
    explain_amounts(failure());
    if (from.bytes > to.bytes)
        return MPI_ERR_TRUNCATE;
    failure()->severity = SEVERITY_WARNING;
    if (finding_is_new(FINDING_COLLECTIVE_MISMATCH))
        report(failure());
    return MPI_SUCCESS;
}

int agreement_check_own_block(const struct plan *plan, struct region from, struct region to)
{
    if (from.bytes != to.bytes)
        return report_unequal_sides(plan, from, to);
    struct stream sent = plan_stream(plan, from), received = plan_stream(plan, to);
    if (streams_overlap(sent, from.bytes, received, to.bytes)) {
        return refuse_overlap(
            sent, received,
            phrase("use two buffers, or pass MPI_IN_PLACE as %s.",
                   plan->call.collective == COLLECTIVE_SCATTER ? "recvbuf" : "sendbuf"));
    }
    if (sent.type == received.type)
        return MPI_SUCCESS;
    struct collective_entry sides[2] = {
        {.caller = current_call->caller, .bytes = from.bytes, .rank = process->host.rank}};
    sides[1] = sides[0];
    sides[0].signature = signature_of(sent.type, from.bytes);
    sides[1].signature = signature_of(received.type, to.bytes);
    if (sides[0].signature && sides[1].signature && sides[0].signature != sides[1].signature)
        warn_of_other_data(sides);
    return MPI_SUCCESS;
}
