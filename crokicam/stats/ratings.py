"""Ratings, by Weng and Lin's Bayesian approximation (2011), from the openskill library. Each game has its own."""

from __future__ import annotations

import sqlite3
import time
from itertools import groupby
from typing import NamedTuple

from crokicam.figures.parameters import EVIDENCE
from crokicam.stats.schema import HAS_RESULT
from crokicam.stats.views import Rating

# The method's own scale starts everyone at 25. Players know ratings that start at 1500, as in chess.
START_MU, START_SIGMA = 25.0, 25.0 / 3
START_POINTS, POINTS_PER_MU = 1500, 30
_RANKS = {"won": [0, 1], "lost": [1, 0], "drawn": [0, 0]}  # by the first side's outcome
# Matches that are rated between two looks at the time.
BATCH = 100
_AFTER_ALL = "~"  # as a place
_RATED = f"FROM seats INDEXED BY seats_by_place WHERE place >= ? AND place < ? AND {HAS_RESULT}"


class Skill(NamedTuple):
    mu: float = START_MU
    sigma: float = START_SIGMA
    matches: int = 0

    @property
    def points(self) -> int:
        return round(START_POINTS + POINTS_PER_MU * (self.mu - START_MU))

    def view(self) -> Rating | None:
        if not self.matches:
            return None
        return Rating(
            value=self.points,
            uncertainty=round(POINTS_PER_MU * self.sigma),
            matches=self.matches,
            provisional=self.matches < EVIDENCE.settled_rating_matches,
        )


def skill_of(sql: sqlite3.Connection, key: str, game: str, before: str = _AFTER_ALL) -> Skill:
    own = "FROM ratings WHERE key = ? AND game = ? AND place < ?"
    query = f"SELECT mu, sigma, matches {own} ORDER BY place DESC LIMIT 1"
    return Skill(*sql.execute(query, (key, game, before)).fetchone() or ())


def update_ratings(sql: sqlite3.Connection, until_s: float) -> int:
    """Rate again, in the order of play, from the earliest match whose result or players have changed.

    Stops at about `until_s`, and returns how many matches are left to rate.
    """
    (changed,) = sql.execute("SELECT min(place) FROM changed_results").fetchone()
    if changed is not None:
        sql.execute("DELETE FROM changed_results")
        sql.execute("UPDATE progress SET rate_from = min(coalesce(rate_from, ?1), ?1)", (changed,))
    skills: dict[tuple[str, str], Skill] = {}
    while since := sql.execute("SELECT rate_from FROM progress").fetchone()[0]:
        query = f"SELECT place {_RATED} AND seat = 0 ORDER BY place LIMIT 1 OFFSET {BATCH}"
        (following,) = sql.execute(query, (since, _AFTER_ALL)).fetchone() or (None,)
        _rate(sql, since, following or _AFTER_ALL, skills)
        sql.execute("UPDATE progress SET rate_from = ?", (following,))
        if following and time.monotonic() >= until_s:
            return int(sql.execute(f"SELECT count(*) {_RATED} AND seat = 0", (following, _AFTER_ALL)).fetchone()[0])
    return 0


def _rate(sql: sqlite3.Connection, since: str, before: str, skills: dict[tuple[str, str], Skill]) -> None:
    """Rate the matches between two places. Later ratings stay as they were until their turn comes."""
    from openskill.models import PlackettLuce

    model = PlackettLuce(mu=START_MU, sigma=START_SIGMA)
    sql.execute("DELETE FROM ratings WHERE place >= ? AND place < ?", (since, before))
    query = f"SELECT place, game, seat, key, outcome {_RATED} ORDER BY place, seat"
    for (place, game), rows in groupby(sql.execute(query, (since, before)).fetchall(), key=lambda row: row[:2]):
        _, _, seats, keys, outcomes = zip(*rows, strict=True)
        if not all(keys) or len(set(keys)) < len(keys):
            continue  # a result against nobody in particular, or against oneself, says nothing
        for key in keys:
            skills[key, game] = skills.get((key, game)) or skill_of(sql, key, game, before=place)
        sides = [[key for seat, key in zip(seats, keys, strict=True) if seat % 2 == team] for team in (0, 1)]
        teams = [[model.rating(*skills[key, game][:2]) for key in side] for side in sides]
        first, second = model.rate(teams, ranks=[float(rank) for rank in _RANKS[outcomes[0]]])
        for key, rated in zip((*sides[0], *sides[1]), (*first, *second), strict=True):
            skills[key, game] = Skill(rated.mu, rated.sigma, skills[key, game].matches + 1)
            sql.execute("INSERT INTO ratings VALUES (?, ?, ?, ?, ?, ?)", (key, game, place, *skills[key, game]))
