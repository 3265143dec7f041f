"""Stand-ins for a photo's score, for tests of what a match does with one."""

from types import SimpleNamespace as Stub

RED, GREEN, BLUE = ("red", (190, 40, 35)), ("green", (30, 128, 70)), ("blue", (30, 60, 200))
DIM_RED, UNSEEN = ("brown", (150, 32, 30)), (None, None)
# One pixel is one millimetre, and the hole is at the picture's corner.
CALIBRATION = Stub(camera=Stub(to_mm=lambda px: px, px_per_mm=lambda mm: 1.0))


def crokinole_photo(*teams, close=False, warnings=()):
    """Each team is a colour, and the value of its one disc."""
    call = {"mm": (50, 0), "touching": None, "margin_mm": 0.2, "other_points": 10, "close": close}
    return Stub(
        teams=[Stub(colour=name, rgb=rgb) for (name, rgb), _ in teams],
        discs=[Stub(team=team, points=points, **call) for team, (_, points) in enumerate(teams) if points],
        warnings=warnings,
        calibration=CALIBRATION,
    )


def carrom_photo(white, black, queen):
    """`white` and `black` are the coins left."""
    teams = [Stub(colour="white", left=white, points=black * (not white))]
    return Stub(teams=[*teams, Stub(colour="black", left=black, points=white * (not black))], queen=queen, warnings=())


def add(match, photo, twenties=(0, 0)):
    for event in match.game.from_photo(match.state, photo, twenties, None):
        match.add(event)
    return match.state.rounds[-1].points
