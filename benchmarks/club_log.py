"""A club's match log, made up shot by shot, for timing the statistics and for looking at their pages.

python -m benchmarks.club_log FOLDER --matches 300
"""

import argparse
import cmath
import json
import math
import random
import sqlite3
import uuid
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path

from crokicam.games import CROKINOLE
from crokicam.games.crokinole.match.events import Disc, Shot
from crokicam.match import Match
from crokicam.match.values import Trail, utc_text
from crokicam.store import MatchStore
from rules.crokinole import disc_value

COLOURS = [{"name": "red", "rgb": (190, 40, 35)}, {"name": "black", "rgb": (30, 30, 30)}]
# Playing a match through takes far longer than storing it, so this many are played and the rest are copies.
DIFFERENT_MATCHES = 40
TRAIL_POINTS = 12


def played_match(chance: random.Random, skills: tuple[float, float]) -> Match:
    """Four tournament rounds. A side's skill is its share of open 20s."""
    match = Match.start(CROKINOLE.match, "tournament")
    match.add({"type": "colours", "colours": COLOURS})
    while not match.state.is_over:
        match.add(next_shot(match, chance, skills[match.state.play.turn]))
    return match


def next_shot(match: Match, chance: random.Random, skill: float) -> Shot:
    state = match.state
    team, id, time_s = state.play.turn, state.next_piece_id, 5.0 * state.next_shot_id
    start = cmath.rect(305, (team - 0.5) * math.pi + chance.uniform(-0.2, 0.2))
    target = next((disc for disc in state.play.discs if disc.team != team), None)

    def anywhere(least_mm: float, most_mm: float) -> complex:
        return cmath.rect(chance.uniform(least_mm, most_mm), chance.uniform(0, math.tau))

    if target is None:
        miss = start / abs(start) * complex(chance.gauss(22, 26), chance.gauss(0, 16))
        stops = {(id, team): 0 if chance.random() < skill else miss * max(1, 20 / abs(miss))}
    else:
        stops = {(id, team): 0 if chance.random() < 0.08 else anywhere(25, 340)}
        if chance.random() < 0.75 + skill / 4:
            stops[target.id, target.team] = anywhere(350, 360) if chance.random() < 0.3 + skill else anywhere(40, 280)
    discs = [
        Disc.valued(disc, side, (mm.real, mm.imag), disc_value(abs(mm), in_hole=not mm), moved=True)
        for (disc, side), mm in stops.items()
    ]
    stop = stops[id, team]
    path = (start + (stop - start) * step / (TRAIL_POINTS - 1) for step in range(TRAIL_POINTS))
    return Shot(
        team=team,
        time_s=time_s,
        shooter=id,
        discs=discs,
        speed_mm_s=chance.gauss(3200, 400) if target else chance.gauss(750, 40),
        start_mm=(start.real, start.imag),
        stop_mm=(stop.real, stop.imag),
        trails=[Trail(piece=id, points=[(time_s + step / 30, mm.real, mm.imag) for step, mm in enumerate(path)])],
    )


def write_log(home: Path, matches: int, names: list[str]) -> None:
    """The first of the `names` plays in every match, which is the most that a player's page can have to add up."""
    chance = random.Random(1)
    skills = [(0.35 + 0.3 * number / DIFFERENT_MATCHES, 0.45) for number in range(min(matches, DIFFERENT_MATCHES))]
    played = [played_match(chance, each) for each in skills]
    texts = [[json.dumps(record.as_json(), separators=(",", ":")) for record in each.records] for each in played]
    first_day = datetime(2026, 1, 1, 19, tzinfo=UTC) - timedelta(hours=5 * matches)
    with MatchStore(home) as store:
        store.keep(Match.start(CROKINOLE.match, practice=True))  # which makes the file
    with closing(sqlite3.connect(store.path)) as log, log:
        for number in range(matches):
            # Later matches are copies of better ones, so that there are trends.
            copied = min(number * len(played) // matches + chance.randrange(-6, 7), len(played) - 1)
            copied = number if matches <= DIFFERENT_MATCHES else max(copied, 0)
            header = played[copied].header.but(
                id=str(uuid.UUID(int=chance.getrandbits(128))),
                started=utc_text(first_day + timedelta(hours=5 * number)),
                players=((names[0],), (chance.choice(names[1:]),)),
            )
            row = log.execute(
                "INSERT INTO matches (id, started, live, header) VALUES (?, ?, 0, ?)",
                (header.id, header.started, header.model_dump_json()),
            )
            events = ((row.lastrowid, seq, text) for seq, text in enumerate(texts[copied], 1))
            log.executemany("INSERT INTO events VALUES (?, ?, ?)", events)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--matches", type=int, default=300)
    parser.add_argument("--names", nargs="+", default=[f"Player {number}" for number in range(1, 13)])
    asked = parser.parse_args()
    write_log(asked.folder, asked.matches, asked.names)
