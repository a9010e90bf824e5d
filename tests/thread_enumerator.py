"""Small threaded programs, and all that MPI allows of them, found by trying every interleaving.

A program is a list of threads, each a rank and its operations. An operation is ("s" or "b", rank, tag) for a
synchronous or a buffered send, ("r", rank, tag) for a receive, or ("l" or "u", lock, 0). It shares no idea with
the checker's search: it has no clocks, and leaves out no order.
"""

import random

ANY = -1


def generate(seed):
    choose = random.Random(seed)
    ranks = choose.choice((2, 2, 3))
    threads = [(rank, []) for rank in range(ranks) for _ in range(choose.choice((2, 2, 3)) if rank < 2 else 1)]
    for _ in range(choose.randint(3, 5)):
        sender, receiver = choose.sample(threads, 2)
        tag = choose.choice((0, 0, 1))
        sender[1].append([(choose.choice("sbb"), receiver[0], tag)])
        receiver[1].append([("r", choose.choice((sender[0], sender[0], ANY)), choose.choice((tag, tag, tag, ANY)))])
    for _, groups in threads:
        for group in groups:
            for lock in choose.sample((0, 1), choose.choice((0, 0, 0, 0, 1, 1, 2))):
                group[:] = [("l", lock, 0), *group, ("u", lock, 0)]
    return [(rank, [operation for group in groups for operation in group]) for rank, groups in threads]


def as_arguments(program):
    return [str(rank) + "".join("/{},{},{}".format(*operation) for operation in operations)
            for rank, operations in program]


class Enumerator:
    """A state is each thread's place, the blocked threads, the held locks, the messages under way and the posted
    receives in their orders, and the matches so far."""

    def __init__(self, program):
        self.program = program
        self.first_numbers = [1 + sum(len(operations) for _, operations in program[:i]) for i in range(len(program))]

    def steps(self, state):
        places, blocked, held, messages, receives, matches = state
        for thread, (rank, operations) in enumerate(self.program):
            if thread in blocked or places[thread] == len(operations):
                continue
            kind, first, tag = operations[places[thread]]
            number = self.first_numbers[thread] + places[thread]
            later = (*places[:thread], places[thread] + 1, *places[thread + 1:])
            waiting = blocked | {thread} if kind in "sr" else blocked
            if kind in "sb":
                sent = sorted((*messages, (rank, first, tag, number, thread if kind == "s" else None)),
                              key=lambda message: message[:2])
                yield later, waiting, held, tuple(sent), receives, matches
            elif kind == "r":
                posted = sorted((*receives, (first, rank, tag, number, thread)), key=lambda receive: receive[1])
                yield later, waiting, held, messages, tuple(posted), matches
            elif kind == "u" or (rank, first) not in held:
                yield later, waiting, held ^ {(rank, first)}, messages, receives, matches

    @staticmethod
    def fits(receive, message):
        return receive[1] == message[1] and receive[0] in (message[0], ANY) and receive[2] in (message[2], ANY)

    def pairings(self, state):
        """Neither a message nor a receive overtakes an earlier one that fits too."""
        places, blocked, held, messages, receives, matches = state
        for i, receive in enumerate(receives):
            for j, message in enumerate(messages):
                if (self.fits(receive, message) and not any(self.fits(other, message) for other in receives[:i])
                        and not any(other[0] == message[0] and self.fits(receive, other) for other in messages[:j])):
                    yield (places, blocked - {receive[4], message[4]}, held, messages[:j] + messages[j + 1:],
                           receives[:i] + receives[i + 1:], matches | {(receive[3], message[3])})

    def outcomes(self):
        """The matches of each run that ends, and whether some run hangs."""
        start = ((0,) * len(self.program), frozenset(), frozenset(), (), (), frozenset())
        ends = tuple(len(operations) for _, operations in self.program)
        seen, waiting, finishes, hangs = {start}, [start], set(), False
        while waiting:
            state = waiting.pop()
            following = {*self.steps(state), *self.pairings(state)}
            if not following and state[0] == ends and not state[1]:
                finishes.add(state[5])
            elif not following:
                hangs = True
            waiting += following - seen
            seen |= following
        return finishes, hangs
