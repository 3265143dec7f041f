"""Short ways to play a match in a test, and random ones."""

from contextlib import suppress

from crokicam.errors import CrokicamError
from crokicam.games import CROKINOLE, game_named
from crokicam.games.crokinole.match.events import Disc, Shot
from crokicam.match import Match
from rules.crokinole import disc_value

DISTANCE_MM = {20: 0, 15: 50, 10: 150, 5: 250, 0: 360}


def disc(id, team, points=None, at_mm=None, **facts):
    at_mm = DISTANCE_MM[points] if at_mm is None else at_mm
    value = disc_value(at_mm, in_hole=points == 20)
    return Disc.valued(id, team, (at_mm, 0) if id % 2 else (0, at_mm), value, 0.8, **facts)


def shoot(match, points=None, hits=None, team=None, at_mm=None, **fields):
    """A shot as the camera reports it. `hits` gives the new value of each disc that it moved. Returns its disc's id."""
    state = match.state
    team, id = state.play.turn if team is None else team, state.next_piece_id
    teams = {each.id: each.team for each in state.play.discs}
    moved = [disc(hit, teams[hit], value, moved=True) for hit, value in (hits or {}).items()]
    discs = [disc(id, team, points, at_mm, moved=True), *moved]
    match.add(Shot(team=team, time_s=4.0 * state.next_shot_id, shooter=id, discs=discs, **fields))
    return id


def tournament(**settings):
    return Match.start(CROKINOLE.match, {"preset": "tournament", **settings})


def totals(match, *rounds):
    for points in rounds:
        match.add({"type": "totals", "points": points})
    return match


def last_shot(match):
    return match.state.rounds[-1].shots[-1]


def result_of(match):
    told = match.state.as_json()
    rounds = [
        {key: each[key] for key in ("id", "game", "points", "awarded", "complete", "counted")}
        | {"shots": [[shot["id"], shot["team"], shot["foul"]] for shot in each["shots"]]}
        for each in told["rounds"]
    ]
    return {key: told[key] for key in ("id", "names", "status", "score", "games_won", "winner")} | {"rounds": rounds}


def random_event(state, random):
    """Anything that a camera or a player might send. It need not fit the match."""
    team, value = random.randint(0, 1), random.choice(list(DISTANCE_MM))
    shot, piece = random.randint(1, state.next_shot_id), random.randint(1, state.next_piece_id)
    asked = random.choice(state.questions).id if state.questions else "1-0"
    shared = [
        {"type": "remove_shot", "shot": shot},
        {"type": "end_round"},
        {"type": "totals", "points": random.sample([0, random.randint(1, 12)], 2), "starter": team},
        {"type": "answer", "question": asked, "choice": team},
        {"type": "undo"},
        {"type": "undo", "event": random.randint(1, state.version + 1)},
        {"type": "names", "players": [[f"Player {shot}"], []]},
        random.choice([{"type": "replay_round"}, {"type": "end_match", "reason": "time_up"}, {"type": "end_round"}]),
    ]
    plays, own = (_crokinole if state.game.name == "crokinole" else _carrom)(state, random, team, value, shot, piece)
    return random.choice(plays if random.random() < 0.55 else shared + own)


def _crokinole(state, random, team, value, shot, piece):
    some = [each for each in state.play.discs if random.random() < 0.4]
    moved = [disc(each.id, each.team, random.choice(list(DISTANCE_MM)), moved=True).as_json() for each in some]
    new = state.next_piece_id
    shooters = [disc(new, team, value, left_surface=random.random() < 0.1), disc(new, team, at_mm=86.2)]
    plays = [
        {"type": "shot", "team": team, "time_s": 1, "shooter": new, "discs": [each.as_json(), *moved]}
        for each in shooters
    ]
    kept = [*some, *(removal.disc for removal in state.play.to_remove)]
    return plays, [
        {"type": "position", "discs": [each.but(moved=False).as_json() for each in kept]},
        {"type": "shot", "team": team, "before": shot},
        {"type": "correct_disc", "disc": piece, "points": value},
        {"type": "correct_disc", "disc": piece, "team": team},
        {"type": "correct_disc", "disc": piece, "remove": True},
        {"type": "add_disc", "team": team, "points": value},
        {"type": "correct_shot", "shot": shot, "foul": random.choice(["none", "other"])},
        {"type": "correct_shot", "shot": shot, "twenties": [team, 1 - team]},
        {"type": "correct_shot", "shot": shot, "team": team, "damage": value > 10},
    ]


def _carrom(state, random, team, value, shot, piece):
    pocketed = random.sample(["white"] * 4 + ["black"] * 4 + ["queen", "striker"], random.randint(0, 4))
    coins = [{"kind": kind, "mm": [value, 0]} for kind in pocketed]
    return [{"type": "stroke", "team": team, "pocketed": pocketed}], [
        {"type": "position", "coins": coins},
        {"type": "stroke", "team": team, "before": shot, "pocketed": pocketed},
        {"type": "correct_stroke", "shot": shot, "pocketed": pocketed},
        {"type": "correct_stroke", "shot": shot, "foul": random.choice(["none", "other"])},
        {"type": "sides", "white": team},
    ]


def offer(match, event):
    """Add an event if it fits the match."""
    with suppress(CrokicamError):
        return match.add(event)


def random_match(game, random, events=30, match=None):
    rules = {"preset": random.choice(["casual", "tournament"]), "players": random.choice([2, 4])}
    short = {"discs_singles": 3, "discs_doubles": 2} if game == "crokinole" else {}
    match = match or Match.start(game_named(game).match, rules | short)
    for _ in range(events):
        offer(match, random_event(match.state, random))
    return match
