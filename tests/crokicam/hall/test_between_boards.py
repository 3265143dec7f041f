import json
import subprocess
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from ipaddress import ip_address
from random import Random

import pytest
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from crokicam.errors import CrokicamError
from crokicam.games import CROKINOLE
from crokicam.hall.mqtt import mosquitto
from crokicam.hall.mqtt.cameras import WRONG_CODES_PER_MINUTE, Cameras, OwnBroker
from crokicam.hall.mqtt.codes import ALPHABET, USUAL_PORT, JoinCode
from crokicam.hall.mqtt.connection import BrokerAddress, Connection
from crokicam.hall.mqtt.hall_link import HallLink
from crokicam.hall.mqtt.home_assistant import HomeAssistant
from crokicam.hall.mqtt.match_copy import MatchCopy
from crokicam.hall.mqtt.messages import Holding, RecordsMessage, Topics
from crokicam.live import Setup, Table
from crokicam.match import Match
from crokicam.store import MatchStore
from tests.crokicam.hall.evening import POOL, plan
from tests.crokicam.hall.halls import LOOPBACK, free_port, hall_command, is_listening, listening, need_mosquitto
from tests.crokicam.web.boards import command, disc, shoot
from tests.waiting import until


def win_round(board, twenties=(1, 0)):
    board.record("totals", points=[60, 20], twenties=twenties)


def lose_round(board):
    board.record("totals", points=[5, 45], twenties=[0, 2])


def live_score(hall):
    return (hall.camera(1).get("live") or {}).get("score")


def test_no_result_is_lost_or_doubled_when_the_broker_the_hall_and_the_board_are_each_killed(tmp_path):
    need_mosquitto()
    hall_home, board_flags, mqtt_port = tmp_path / "hall", ("--home", tmp_path / "board", "--port", 0), free_port()
    with hall_command(hall_home, mqtt_port=mqtt_port) as hall:
        hall.post("/tournaments", **plan(3, 1, POOL))
        board_flags += "--hall", hall.board_links(1)["code"]
        with command("serve", *board_flags) as board:
            until(lambda: board.state()["match"]["names"] == ["Ann", "Bob"])
            assert board.state()["match"]["rules"]["rounds"] == 4
            win_round(board)
            until(lambda: live_score(hall) == [2, 0])

            hall.kill_broker()
            lose_round(board)
            until(lambda: live_score(hall) == [2, 2])

            shoot(board, disc(1, 0, 15, [0, 50]))
            board.process.kill()
        until(lambda: not hall.camera(1)["is_online"])
        with command("serve", *board_flags) as board:
            win_round(board)
            until(lambda: live_score(hall) == [4, 2])

            hall.process.kill()
            until(lambda: not is_listening(mqtt_port))
            win_round(board, twenties=(2, 1))
            first_match = board.state()["match"]["id"]
            with hall_command(hall_home, mqtt_port=mqtt_port) as hall:
                result = until(lambda: hall.games()[0]["result"])
                assert (result["points"], result["twenties"], len(result["rounds"])) == ([6, 2], [4, 3], 4)
                hall.call_next()
                until(lambda: board.state()["match"]["id"] != first_match)
                standings = hall.tournament()["stages"][0]["groups"][0]["standings"]
                assert [(row["games"], row["figures"]) for row in standings] == [(1, [6, 4]), (1, [2, 3]), (0, [0, 0])]

                # A correction at the board, once the hall has moved on, goes to the organiser.
                board.post(f"/matches/{first_match}/events", type="totals", round=1, points=[20, 60], twenties=[1, 0])
                earlier = lambda: hall.tournament()["stages"][0]["sittings"][0]["fixtures"][0]  # noqa: E731
                until(lambda: earlier()["status"] == "disputed")
                assert (earlier()["result"]["points"], earlier()["reports"][0]["result"]["points"]) == ([6, 2], [4, 4])


def played_match(players=(["Ann"], ["Bob"])):
    match = Match.start(CROKINOLE.match, "tournament", players)
    for points in [60, 20], [5, 45], [30, 30]:
        match.add({"type": "shot", "team": 0})
        match.add({"type": "totals", "points": points, "twenties": [0, 0]})
    match.add({"type": "undo"})
    for _ in range(2):
        match.add({"type": "totals", "points": [50, 0], "twenties": [2, 0]})
    return match


def run_of(match, after, count, tournament="t", fixture="f"):
    """As a board sends it at the moment when the last of these events is its newest."""
    records = [record.as_json() for record in match.records[after : after + count]]
    of = Holding(tournament=tournament, fixture=fixture, match=match.state.id, version=after + len(records))
    return RecordsMessage(
        of=of, header=None if after else match.header.model_dump(mode="json"), after=after, records=records
    )


@pytest.mark.parametrize("seed", range(5))
def test_events_that_are_repeated_and_reordered_each_count_once(seed):
    match, random = played_match(), Random(seed)
    copy = MatchCopy(run_of(match, 0, 99).of)
    while not copy.is_complete:
        copy.take(run_of(match, random.randrange(match.state.version), random.randint(1, 3)))
    copy.take(run_of(match, 0, 2))
    assert (copy.match.state, copy.match.records) == (match.state, match.records)


@pytest.fixture
def cameras(evening):
    need_mosquitto()
    evening.begin(4, 2, POOL)
    with Cameras(evening.hall, OwnBroker(LOOPBACK, 0)) as cameras:
        yield cameras


@contextmanager
def joined(cameras, number, *topics):
    membership = cameras.join(cameras.secret_for(number))

    def is_let_in():
        with listening(membership.broker) as client:
            return not client.is_refused

    until(is_let_in)
    with listening(membership.broker, *topics) as client:
        client.membership, client.topics = membership, Topics(membership.hall, membership.board)
        yield client


def test_a_board_has_only_its_own_topics_and_games_and_old_messages_change_nothing(evening, cameras):
    one, two = evening.games

    def send(client, topics, game, count=99):
        match = matches[game.id]
        run = run_of(match, 0, count, evening.view.id, game.id)
        client.publish(topics.from_board("records"), run.model_dump_json(), qos=1).wait_for_publish(90)

    # The first board has the sides the other way round.
    matches = {one.id: played_match([[name] for name in one.names[::-1]]), two.id: played_match()}
    with joined(cameras, 2) as second, joined(cameras, 1, "#") as first:
        until(lambda: any(topic.endswith("assignment") for topic, *_ in first.heard))
        send(first, first.topics, two)
        send(first, second.topics, two)
        first.publish(first.topics.from_board("records"), "not JSON")
        send(first, first.topics, one)
        until(lambda: evening.games[0].result)
        revision = evening.view.revision
        send(first, first.topics, one, count=2)
        send(first, first.topics, one)
        first.publish(first.topics.from_board("status"), "online")
        until(lambda: cameras.boards[1].is_online)
        assert [game.score for game in evening.games] == [(2, 6), None]
        assert evening.view.revision == revision
        assert not any(second.membership.board in topic for topic, *_ in first.heard)

        cameras.remove(1)
        until(lambda: not first.is_connected())
    with listening(first.membership.broker.but(username=None, password=None)) as stranger:
        assert stranger.is_refused


@pytest.fixture
def table(cameras, tmp_path, monkeypatch):
    """Board 1, with no camera, once it has its first game."""
    monkeypatch.setattr("crokicam.hall.mqtt.hall_link.ask_to_join", lambda _: cameras.join(cameras.secret_for(1)))
    with (
        Table(Setup(home=tmp_path / "board")) as table,
        MatchStore(table.home) as store,
        HallLink(table, store) as link,
    ):
        link.join("its code")
        until(lambda: table.snapshot.state.match.names == ("Ann", "Di"))
        yield table


def test_a_warm_up_is_set_aside_and_a_game_stopped_by_the_clock_shares_its_last_rounds(evening, table):
    table.correct({"type": "totals", "points": [0, 90], "twenties": [0, 4]})
    table.practise()
    for _ in range(3):
        table.correct({"type": "totals", "points": [40, 0], "twenties": [2, 0]})
    table.correct({"type": "end_match", "reason": "time_up"})
    result = until(lambda: evening.games[0].result)
    assert (result.points, result.twenties) == ((7, 1), (6, 0))


def test_a_board_goes_back_to_its_game_when_the_call_of_the_next_is_undone(evening, table):
    evening.call_next()
    until(lambda: table.snapshot.state.match.names == evening.games[0].names)
    evening.undo()
    until(lambda: table.snapshot.state.match.names == ("Ann", "Di"))
    table.correct({"type": "end_match", "reason": "conceded", "team": 0})
    assert until(lambda: evening.games[0].result).points == (0, 8)


def test_a_carrom_board_gets_its_game_and_reports_its_score(evening, table):
    evening.begin(2, 1, POOL | {"length": "4-boards"}, game="carrom")
    until(lambda: table.snapshot.state.game == "carrom")
    for points in [5, 0], [0, 12], [3, 0], [2, 0]:
        table.correct({"type": "totals", "points": points})
    assert (until(lambda: evening.view.champion), evening.games[0].score) == ("Bob", (10, 12))


def test_a_code_works_once_and_guessing_is_stopped(cameras):
    secret = cameras.secret_for(1)
    assert cameras.join(secret).number == 1
    for _ in range(WRONG_CODES_PER_MINUTE):
        with pytest.raises(CrokicamError, match="has been used"):
            cameras.join(secret)
    with pytest.raises(CrokicamError, match="Wait a minute"):
        cameras.join(cameras.secret_for(2))


def test_without_mosquitto_the_hall_says_how_to_get_it(evening, monkeypatch):
    monkeypatch.setenv("PATH", "")
    monkeypatch.setattr("crokicam.hall.mqtt.mosquitto.SYSTEM_FOLDERS", ())
    with Cameras(evening.hall, OwnBroker(LOOPBACK, 0)) as cameras:
        evening.begin(2, 1, POOL)
        assert "sudo apt install mosquitto" in cameras.notice


@pytest.mark.parametrize(("host", "port", "letters"), [("192.168.1.23", USUAL_PORT, 14), ("10.255.0.9", 80, 19)])
def test_a_code_holds_the_halls_address_and_a_slip_is_noticed(host, port, letters):
    code = JoinCode(host, port, secret=123_456)
    text = code.text()
    assert (len(text), JoinCode.read(text.lower().replace("-", " ").replace("0", "o"))) == (letters, code)
    with pytest.raises(CrokicamError, match="mistyped"):
        JoinCode.read(ALPHABET[ALPHABET.index(text[0]) - 1] + text[1:])


def test_a_code_cannot_name_an_address_outside_a_local_network():
    assert JoinCode("203.0.113.5", USUAL_PORT, 1).text() is None


@pytest.mark.parametrize("url", ["http://broker", "mqtt://", "mqtt://user:secret@broker:port", "mqtt://broker/topic"])
def test_a_bad_broker_url_is_refused_without_its_password(url):
    with pytest.raises(CrokicamError, match="mqtt://USER") as refused:
        BrokerAddress.from_url(url)
    assert "secret" not in refused.value.message


@pytest.fixture
def home_broker(tmp_path):
    port = free_port()
    (tmp_path / "broker.conf").write_text(f"listener {port} {LOOPBACK}\nallow_anonymous true\nlog_dest none\n")
    with subprocess.Popen([need_mosquitto(), "-c", tmp_path / "broker.conf"]) as process:
        try:
            until(lambda: is_listening(port))
            yield BrokerAddress.from_url(f"mqtt://{LOOPBACK}:{port}")
        finally:
            process.terminate()


def test_home_assistant_discovers_the_board_and_hears_a_twenty_once(tmp_path, home_broker):
    def heard(client, ending):
        return [payload for topic, payload, _ in client.heard if topic.endswith(ending)]

    with listening(home_broker, "#") as home, Table(Setup(home=tmp_path)) as table:
        with HomeAssistant(table, home_broker):
            config = json.loads(until(lambda: heard(home, "/config"))[0])
            table.new_match(players=[["Ann"], ["Bob"]])
            table.correct({"type": "shot", "team": 0, "shooter": 1, "discs": [disc(1, 0, 20, [0, 0])]})
            home.publish("homeassistant/status", "online")
            until(lambda: len(heard(home, "/config")) == 2)
        until(lambda: heard(home, config["availability_topic"]) == ["online", "offline"])
    play = config["components"]["play"]
    events = [json.loads(payload) for payload in heard(home, play["state_topic"])]
    assert [(each["event_type"], each.get("side")) for each in events] == [
        ("match_started", None),
        ("shot", "Ann"),
        ("twenty", "Ann"),
    ]
    assert {each["event_type"] for each in events} <= set(play["event_types"])
    with listening(home_broker, "#") as later:
        until(lambda: len(later.heard) == 3)
        assert json.loads(heard(later, "/state")[0])["name_1"] == "Ann"
        assert not heard(later, "/event")


def test_a_hall_can_use_a_broker_that_is_already_there(evening, home_broker):
    evening.begin(2, 1, POOL)
    with Cameras(evening.hall, home_broker) as cameras, joined(cameras, 1, "#") as board:
        (assignment,) = until(
            lambda: [payload for topic, payload, _ in board.heard if topic.endswith("assignment")][:1]
        )
    assert json.loads(assignment)["players"] == [["Ann"], ["Bob"]]


def test_where_apparmor_confines_mosquitto_the_hall_says_how_to_let_it_in(evening, tmp_path, monkeypatch):
    need_mosquitto()
    (profile := tmp_path / "profile").touch()
    monkeypatch.setattr(mosquitto, "APPARMOR_PROFILE", profile)
    # A broker that finds no settings stops as one does that may not read them.
    monkeypatch.setattr(mosquitto.Mosquitto, "_write_settings", lambda own: own._folder.mkdir(exist_ok=True))
    with Cameras(evening.hall, OwnBroker(LOOPBACK, 0)) as cameras:
        assert f'"{evening.hall.folder.resolve() / ".broker"}/**" rwk,' in cameras.notice
        assert "apparmor_parser -r" in cameras.notice


def own_certificate(path):
    """Writes a key, and a certificate for the loopback address that is its own authority, to one file."""
    key, now = ec.generate_private_key(ec.SECP256R1()), datetime.now(UTC)
    name = x509.Name.from_rfc4514_string("CN=broker")
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    builder = builder.add_extension(x509.SubjectAlternativeName([x509.IPAddress(ip_address(LOOPBACK))]), False)
    pem = serialization.Encoding.PEM
    private = key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption())
    path.write_bytes(private + builder.sign(key, hashes.SHA256()).public_bytes(pem))
    return path


def test_a_broker_with_its_own_certificate_is_reached_once_its_authority_is_named(evening, tmp_path):
    program, port, pem = need_mosquitto(), free_port(), own_certificate(tmp_path / "broker.pem")
    settings = f"listener {port} {LOOPBACK}\nallow_anonymous true\nuser root\ncertfile {pem}\nkeyfile {pem}\n"
    (tmp_path / "tls.conf").write_text(settings)
    with subprocess.Popen([program, "-c", tmp_path / "tls.conf"], stderr=subprocess.DEVNULL) as broker:
        try:
            until(lambda: is_listening(port))
            with Cameras(evening.hall, BrokerAddress.from_url(f"mqtts://{LOOPBACK}:{port}")) as cameras:
                until(lambda: "?ca=FILE" in (cameras.notice or ""))
            trusted = BrokerAddress.from_url(f"mqtts://{LOOPBACK}:{port}?ca={pem}")
            assert "PRIVATE" not in trusted.authority
            connection = Connection(trusted, "status", ["status"], lambda: None, lambda *_: None)
            connection.start()
            until(lambda: connection.is_connected)
            connection.stop()
        finally:
            broker.terminate()
