import pytest

from crokicam.errors import CrokicamError
from crokicam.hall.entrants import entrants_in, preview

THREE = [("Ann Lee",), ("Bob Roy",), ("Zoë Ng",)]
PAIRS = [("Ann Lee", "Bob Roy"), ("Cy Orr", "Di Fox")]


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee\n\n  Bob   Roy \r\nZoë Ng\n",
        "1. Ann Lee\n2. Bob Roy\n3) Zoe\u0308 Ng",
        "Ann Lee, Bob Roy, Zoë Ng",
        '"Ann Lee",ann@example.org\n"Bob Roy",555 0100\nZoë Ng,',
        "sep=;\nSpring Open;;\nSeed;Name;Club\n1;Ann Lee;Tavistock\n;;\n2;Bob Roy;\n3;Zoë Ng;London\n4;;\nTotal;;3",
        "Timestamp,Last name,First name,Paid\n1/2/26,Lee,Ann,yes\n1/2/26,Roy,Bob,no\n1/3/26,Ng,Zoë,yes",
        "Players\nAnn Lee\nBob Roy\nPlayers\nZoë Ng",
        'Timestamp,What is your name?,Club\n1/2/26 19:05,Ann Lee,A\n1/2/26 19:06,Bob Roy,"B\nor C"\n1/3/26,Zoë Ng,',
        "Name,First name\nLee,Ann\nRoy,Bob\nNg,Zoë",
        "Spring Open\n\nName\nAnn Lee\nBob Roy\nZoë Ng",
        "Name,Surname\nAnn,Lee\nBob,Roy\nZoë,Ng",
    ],
)
def test_a_plain_list_gives_its_names(text):
    assert entrants_in(text, in_pairs=False) == THREE


@pytest.mark.parametrize(
    "text",
    [
        "Ann Lee & Bob Roy\nCy Orr and Di Fox",
        "Team name,Player 1,Player 2\nReds,Ann Lee,Bob Roy\nBlues,Cy Orr,Di Fox",
        "Last name 2,Last name 1,First name 1,First name 2\nRoy,Lee,Ann,Bob\nFox,Orr,Cy,Di",
        "Name;Partner\nAnn Lee;Bob Roy\nCy Orr/Di Fox;",
        "First name,Last name,First name,Last name\nAnn,Lee,Bob,Roy\nCy,Orr,Di,Fox",
        "Your surname,Your first name,Partner's surname,Partner's first name\nLee,Ann,Roy,Bob\nOrr,Cy,Fox,Di",
        "Player 1 first name,Player 2 first name,Last name 1,Last name 2\nAnn,Bob,Lee,Roy\nCy,Di,Orr,Fox",
    ],
)
def test_a_plain_list_of_pairs_gives_both_whole_names(text):
    assert entrants_in(text, in_pairs=True) == PAIRS


@pytest.mark.parametrize(
    ("text", "cause", "columns", "first_line"),
    [
        ("Vorname;Nachname\nAnn;Lee\nBob;Roy\nZoë;Ng", "1 (Vorname, Ann, Bob); 2 (Nachname, Lee, Roy)", (1, 2), 2),
        ("Name;Vorname\nLee;Ann\nRoy;Bob\nNg;Zoë", "do not say plainly", (2, 1), 2),
        ("First name,Family\nAnn,Lee\nBob,Roy\nZoë,Ng", "do not say plainly", (1, 2), 2),
        ("Ann Lee,555 0100,\nBob Roy,555 0101,\nZoë Ng,555 0102,paid", "more than one column", (1,), 1),
        ("Ann Lee, 555 0100, paid\nBob Roy\nZoë Ng", "3 (paid)", (1,), 1),
        ("Lee, Ann\nRoy, Bob\nNg, Zoë", "more than one column", (2, 1), 1),
        ("1\tAnn\tLee\n2\tBob\tRoy\n3\tZoë\tNg", "more than one column", (2, 3), 1),
        ("Nr;Wer\n1;Ann Lee\n2;Bob Roy\n3;Zoë Ng", "more than one column", (2,), 2),
        ("Spring Open\nName\nAnn Lee\nBob Roy\nZoë Ng", "Line 2, 'Name', looks like a heading", (), 3),
        ("Thursday names\n\nAnn Lee\nBob Roy\nZoë Ng", "may be a title", (), 3),
        ("Coming tonight:\nAnn Lee\nBob Roy\nZoë Ng", "does not look like a name", (), 2),
    ],
)
def test_a_list_that_is_not_plain_is_refused_with_what_to_choose_from(text, cause, columns, first_line):
    with pytest.raises(CrokicamError) as refused:
        entrants_in(text, in_pairs=False)
    assert cause in refused.value.message
    assert preview(text, in_pairs=False).doubt
    assert entrants_in(text, False, columns, first_line) == THREE


def test_choosing_columns_alone_does_not_make_unknown_headings_an_entrant():
    with pytest.raises(CrokicamError, match="Line 1 may be headings"):
        entrants_in("Vorname;Nachname\nAnn;Lee", False, columns=(1, 2))


@pytest.mark.parametrize("word", ["Player", "Name", "Team"])
@pytest.mark.parametrize("above", ["", "Entrants\n"])
def test_a_heading_in_mid_list_drops_nobody(word, above):
    text = f"{above}Ann\nBob\n{word}\nCy"
    with pytest.raises(CrokicamError, match="in mid-list"):
        entrants_in(text, in_pairs=False)
    assert preview(text, in_pairs=False).entrants == (("Ann",), ("Bob",), (word,), ("Cy",))


@pytest.mark.parametrize("names", [["Player 1", "Player 2"], ['Al "Ace" Orr', "=1+1"], ["O'Neil", "李 明"]])
def test_names_that_look_like_something_else_stay_names(names):
    assert entrants_in("\n".join(names), in_pairs=False) == [(name,) for name in names]


@pytest.mark.parametrize(
    ("text", "in_pairs", "cause"),
    [
        ("Ann\nBob\nANN", False, "lines 1 and 3"),
        ("Ann & Bob\nCy", True, "Line 2 needs two"),
        ("First name,Last name\nAnn,Lee\nBob,Roy", True, "do not say plainly"),
        ("Name," * 100 + "\nAnn", False, "up to 1000 lines and 99 columns"),
        ("x" * 101, False, "Line 1"),
        ('Ann\n"Bob\nCy\nDi', False, "Line 2 cannot be read.*quotation mark"),
        ('Ann\n"\nBob\nCy"\nDi', False, "line 2 runs on"),
        ("Name,Club\nAnn,A\n,B", False, "Line 3 has nothing"),
        ("Name\nLee, Ann", False, "more cells"),
    ],
)
def test_a_repeated_or_broken_entry_is_refused_by_its_line(text, in_pairs, cause):
    with pytest.raises(CrokicamError, match=cause):
        entrants_in(text, in_pairs)
