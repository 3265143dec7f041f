"""`crokicam matches`: the stored matches, and files in and out."""

from __future__ import annotations

import sys
from contextlib import ExitStack, suppress
from itertools import islice
from pathlib import Path
from typing import Annotated

import typer

from crokicam.cli.backup import backup, restore
from crokicam.cli.flags import AsJson
from crokicam.cli.output import Force, Yes, complain, confirm, console, print_json, printable
from crokicam.cli.rule_flags import HomeFlag
from crokicam.cli.score_card import local_time, plain_table, print_score_card, result_line
from crokicam.errors import CrokicamError

# Enough of an id to tell a lifetime's matches apart.
SHORT_ID = 8

app = typer.Typer(help="List, show, export, import, erase and back up stored matches.")

MatchId = Annotated[str, typer.Argument(metavar="ID", help="A match's id, or the start of it.")]


@app.callback(invoke_without_command=True)
def _list_by_default(context: typer.Context) -> None:
    if context.invoked_subcommand is None:
        list_matches()


@app.command("list")
def list_matches(
    limit: Annotated[int, typer.Option("--limit", metavar="N", min=1, max=10**9, help="How many to list.")] = 20,
    everything: Annotated[bool, typer.Option("--all", help="List every match.")] = False,
    search: Annotated[str, typer.Option("--search", metavar="WORDS", help="In the names, board or game.")] = "",
    as_json: AsJson = False,
    home: HomeFlag = None,
) -> None:
    """List matches, the newest first."""
    from crokicam.store import MatchStore
    from crokicam.store.log import Unreadable

    errors: list[CrokicamError] = []
    table = plain_table("Id", "Started", "Game", "Sides", "Result")
    table.columns[0].no_wrap = True
    with MatchStore(home) as store:
        states = store.listing(search=search, limit=None if everything else limit + 1)
        for state in islice(states, None if everything else limit):
            if isinstance(state, Unreadable):
                errors.append(state.error)
            elif as_json:
                print_json(state.as_json())
            else:
                sides = printable(f"{state.name_of(0)} v {state.name_of(1)}")
                table.add_row(state.id[:SHORT_ID], local_time(state), state.game.name, sides, result_line(state))
        if table.rows:
            console().print(table)
        elif not as_json and not errors:
            complain("No match has those words." if search else "No matches yet. Play one, or import one.")
        if next(states, None):
            complain("There are older matches: --all lists them.")
    _fail_on(errors)


@app.command()
def show(
    id: MatchId,
    shots: Annotated[bool, typer.Option("--shots", help="List every shot too.")] = False,
    as_json: AsJson = False,
    home: HomeFlag = None,
) -> None:
    """Show a match's score card."""
    from crokicam.store import MatchStore

    with MatchStore(home) as store:
        state = store.load(id).state
    if as_json:
        print_json(state.as_json())
    else:
        print_score_card(state, shots)


@app.command()
def export(
    id: MatchId,
    format: Annotated[
        str,
        typer.Option(
            "--format", metavar="json|csv|cmn|html", help="cmn is the game's own notation; html is a page to share."
        ),
    ] = "json",
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="A file, in place of standard output.")
    ] = None,
    force: Force = False,
    home: HomeFlag = None,
) -> None:
    """Write a match for other programs, or to share. The JSON holds every event, so importing it loses nothing."""
    from crokicam.files import guarding_outputs, write_whole
    from crokicam.store import MatchStore, exports

    formats = (*exports.FORMATS, "html")
    if format.lower() not in formats:
        raise typer.BadParameter(f"choose {', '.join(formats)}.", param_hint="--format")
    with MatchStore(home) as store:
        match = store.load(id)
    if format.lower() == "html":
        from crokicam.web.sharing.page import page_of

        data = page_of(store.path.parent, match)
    else:
        data = exports.export(match, format.lower()).encode()
    if output is None:
        # As bytes, so that names survive whatever the terminal's encoding.
        sys.stdout.buffer.write(data)
        return
    # An export may be the only copy of its match, so another match's does not replace it.
    with guarding_outputs([output], store.path.parent, force, subject=f"{match.state.id} {format.lower()}"):
        write_whole(output, data)


@app.command("import")
def import_matches(
    files: Annotated[list[Path], typer.Argument(metavar="FILE", help="crokicam's JSON, or CMN.")],
    as_json: AsJson = False,
    home: HomeFlag = None,
) -> None:
    """Store the matches in files. One that is stored already is left as it is."""
    from crokicam.store import MatchStore
    from crokicam.store.imports import FILE_LIMIT_BYTES, read_matches
    from crokicam.text import read_text

    errors: list[CrokicamError] = []
    with MatchStore(home) as store:
        for path in files:
            try:
                matches = read_matches(read_text(path, FILE_LIMIT_BYTES, "match file"), str(path))
            except CrokicamError as error:
                errors.append(error)
                continue
            for match in matches:
                is_known = store.has(match.state.id)
                state = (store.load(match.state.id) if is_known else store.keep(match)).state
                if as_json:
                    print_json(state.as_json())
                else:
                    sides = printable(f"{state.name_of(0)} v {state.name_of(1)}")
                    done = "Already stored" if is_known else "Imported"
                    console().print(f"{done}: {state.id}  {sides}. {result_line(state)}", soft_wrap=True)
    _fail_on(errors)


@app.command()
def erase(id: MatchId, yes: Yes = False, home: HomeFlag = None) -> None:
    """Erase a match for good, with its pictures and any footage, uploaded or published video of it."""
    from crokicam.live.lock import sole_table
    from crokicam.review.erasing import erase_match
    from crokicam.store import MatchStore

    with MatchStore(home) as store, ExitStack() as held:
        whole_id = told = store.whole_id(id)
        with suppress(CrokicamError):  # a damaged match can be erased too
            state = store.load(whole_id).state
            told = f"{state.name_of(0)} v {state.name_of(1)}, {local_time(state)}"
        confirm(f"Erase {told}, with its pictures and videos? This cannot be undone.", yes)
        if whole_id == store.last_live_id():
            try:
                held.enter_context(sole_table(store.path.parent))
            except CrokicamError as error:
                if error.kind != "already_serving":
                    raise
                raise CrokicamError(error.kind, "That match is on the table. Erase it in the console.") from None
        erase_match(store, whole_id)
    print(f"Erased {whole_id}.")


app.command()(backup)
app.command()(restore)


def _fail_on(errors: list[CrokicamError]) -> None:
    for error in errors:
        complain(error.message)
    if errors:
        raise typer.Exit(1)
