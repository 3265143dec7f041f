from crokicam.store import MatchStore
from crokicam.store.pictures import PictureStore
from tests.crokicam.web.boards import serving


def test_the_list_is_searched_and_follows_corrections_renames_and_pictures(tmp_path):
    def listed(**params):
        return [
            (each["names"][0], each["score"], each["picture"])
            for each in board.api.get("/matches", params=params).json()
        ]

    with serving(tmp_path) as board, MatchStore(tmp_path) as another_program:
        for name in "Ann", "Cy":
            id = board.post("/match", players=[[name], ["Bo"]])["match"]["id"]
            board.record("totals", points=[5, 0], picture=name)
        assert listed() == [("Cy", [5, 0], None), ("Ann", [5, 0], None)]
        PictureStore(tmp_path / "pictures").keep("Ann", b"jpeg")
        another_program.load(id).add({"type": "totals", "points": [10, 0]})
        assert listed() == [("Cy", [15, 0], None), ("Ann", [5, 0], 0)]
        another_program.players.rename(another_program.players.add("Ann"), "Di")
        assert listed(q="di bo") == listed(offset=1) == [("Di", [5, 0], 0)]
