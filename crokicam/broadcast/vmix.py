"""The scoreboard as the one flat row that a vMix data source reads."""

from __future__ import annotations

from crokicam.live.state import ServerState


def vmix_row(state: ServerState) -> dict[str, str | int]:
    """Keys that end in `_1` and `_2` are the first and the second side's."""
    board, last = state.scoreboard, state.play.last
    row: dict[str, str | int] = {
        "board": board.board,
        "event": state.settings.overlay.event,
        "stage": state.settings.overlay.stage,
        "status": board.status,
        "heading": board.stage,
        "game": board.game,
        "round": board.round,
        "turn": next((side.name for side in board.sides if side.is_up), ""),
        "winner": next((side.name for side in board.sides if side.is_winner), ""),
        "review": "Under review" if board.under_review else "",
        "last_shot": state.calls[last.id].text if last else "",
    }
    for number, side in enumerate(board.sides, 1):
        own: dict[str, str | int] = {"name": side.name, "score": side.score, "games_won": side.games_won}
        row |= {f"{key}_{number}": value for key, value in (own | {"colour": side.look.name} | side.values).items()}
    return row
