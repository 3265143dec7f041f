"""Draws that are known in advance: pools, their schedule on the boards, and a knockout's bracket."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import zip_longest
from typing import TypeVar

ItemT = TypeVar("ItemT")
Meeting = tuple[int, int]  # two entrants
# Given the cost of each allowed pair, as many pairs as can be made, at the least total cost.
Matcher = Callable[[Mapping[Meeting, int]], Iterable[Meeting]]


def round_robin(entrants: Sequence[int]) -> list[list[Meeting]]:
    """Draw rounds in which everyone meets everyone once, by the circle method. In an odd field each misses one."""
    circle: list[int | None] = [*([None] if len(entrants) % 2 else []), *entrants]
    rounds = []
    for _ in circle[1:]:
        facing = zip(circle[: len(circle) // 2], reversed(circle), strict=False)
        meetings = [(first, second) for first, second in facing if first is not None and second is not None]
        rounds.append([_in_starting_order(meeting, entrants) for meeting in meetings])
        circle = [circle[0], circle[-1], *circle[1:-1]]
    return rounds


def _in_starting_order(meeting: Meeting, entrants: Sequence[int]) -> Meeting:
    """Order a meeting so that each entrant is named first, and so shoots first, in half of their games."""
    early, late = sorted(map(entrants.index, meeting))
    return (entrants[early], entrants[late]) if (late - early) % 2 else (entrants[late], entrants[early])


def pool_meetings(pools: Sequence[Sequence[int]]) -> list[Meeting]:
    """List every game of every pool: all the first rounds, then all the second rounds, and so on."""
    rounds = zip_longest(*map(round_robin, pools), fillvalue=())
    return [meeting for of_each_pool in rounds for meetings in of_each_pool for meeting in meetings]


def sittings(meetings: Iterable[Meeting], boards: int) -> list[list[Meeting]]:
    """Group games that can be played at once. Each takes the earliest sitting with a board and both entrants free.

    If the games are given round by round, everyone stays within a game or two of the others.
    """
    planned: list[list[Meeting]] = []
    seated: list[set[int]] = []
    first_with_room = 0
    for meeting in meetings:
        at = first_with_room
        while at < len(planned) and (len(planned[at]) == boards or seated[at].intersection(meeting)):
            at += 1
        if at == len(planned):
            planned.append([])
            seated.append(set())
        planned[at].append(meeting)
        seated[at].update(meeting)
        while first_with_room < len(planned) and len(planned[first_with_room]) == boards:
            first_with_room += 1
    return planned


def even_pools(seeded: Sequence[int], count: int) -> list[list[int]]:
    """Make pools of equal strength, by dealing the seeds to and fro, as A B C C B A."""
    pools: list[list[int]] = [[] for _ in range(count)]
    for place, entrant in enumerate(seeded):
        lap, step = divmod(place, count)
        pools[count - 1 - step if lap % 2 else step].append(entrant)
    return pools


def graded_pools(ranked: Sequence[int], count: int) -> list[list[int]]:
    """Put the best in the first pool, the next best in the second, and so on. Upper pools take any left over."""
    size, left_over = divmod(len(ranked), count)
    starts = [index * size + min(index, left_over) for index in range(count + 1)]
    return [list(ranked[starts[index] : starts[index + 1]]) for index in range(count)]


def bracket(seeded: Sequence[ItemT]) -> list[ItemT | None]:
    """Return a knockout's first round, top to bottom. Neighbours meet, and None is a bye, which the best seeds get."""
    places = [0]
    while len(places) < len(seeded):
        last = 2 * len(places) - 1
        places = [seed for upper in places for seed in (upper, last - upper)]
    return [seeded[seed] if seed < len(seeded) else None for seed in places]


def pools_apart(seeded: Sequence[int], pool_of: Mapping[int, int], match: Matcher) -> list[int]:
    """Reorder a knockout's seeds, so that as few as can be meet someone from their own pool in its first round.

    The upper seed of each game, and everyone with a bye, stays in place. The lower seeds move as little as they can.
    """
    size = len(bracket(seeded))
    lower = range(size // 2, len(seeded))
    clashes = {
        (size - 1 - place, seed): seeded[seed] in pool_of
        and pool_of[seeded[seed]] == pool_of.get(seeded[size - 1 - place])
        for place in lower
        for seed in lower
    }
    if not any(clashes[size - 1 - place, place] for place in lower):
        return list(seeded)
    clash_cost = size**3  # more than all the moves in any order
    costs = {
        (upper, seed): clash_cost * is_clash + (size - 1 - upper - seed) ** 2
        for (upper, seed), is_clash in clashes.items()
    }
    reordered = list(seeded)
    for upper, seed in map(sorted, match(costs)):
        reordered[size - 1 - upper] = seeded[seed]
    return reordered
