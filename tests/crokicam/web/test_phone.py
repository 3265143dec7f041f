import ssl
from datetime import UTC, datetime, timedelta
from urllib.parse import urlsplit

import httpx
import pytest

from crokicam.errors import CrokicamError
from crokicam.sources.cameras.phone import PhoneFeed
from crokicam.sources.cameras.phone_video import Take
from crokicam.web import certificate
from crokicam.web.certificate import self_signed, stored_certificate, tls_context
from crokicam.web.limits import PHONE_VIDEO_BYTES, Limits
from crokicam.web.phone import PhoneInlet
from tests.crokicam.sources.cameras.phones import body_of, filmed
from tests.crokicam.web.boards import PATIENCE_S, command, refusal
from tests.waiting import until

TAKE = {"phone": "first", "take": "1", "codec": "h264"}
# Another name makes a server on loopback ask for tokens, as one on a network does.
ON_LOOPBACK = "--host", "127.0.0.1", "--port", 0, "--allow-host", "localhost"


def token_in(link):
    return urlsplit(link).query.removeprefix("token=")


@pytest.fixture(scope="module")
def filmed_board(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with command("serve", "phone", *ON_LOOPBACK, "--home", home) as board:
        board.home = home
        yield board


@pytest.fixture
def phone(filmed_board):
    return filmed_board.with_token(token_in(filmed_board.links["camera"]))


def test_video_sent_over_https_reaches_the_referee_and_plain_http_goes_on(filmed_board):
    link = filmed_board.links["camera_https"]
    trusting = ssl.create_default_context(cafile=filmed_board.home / certificate.FILE_NAME)
    trusting.verify_flags &= ~ssl.VERIFY_X509_STRICT
    address = link.replace("/camera?", "/api/v1/phone/video?") + "&phone=first&take=1&codec=h264"
    answer = httpx.post(address, content=body_of(filmed(3)), verify=trusting, trust_env=False, timeout=PATIENCE_S)
    assert answer.status_code == 204
    until(lambda: filmed_board.state()["camera"]["size_px"] == [128, 96])


def test_the_cameras_code_leads_to_plain_http_where_the_warning_is_explained(filmed_board, phone):
    assert filmed_board.links["camera"].startswith(f"{filmed_board.origin}/camera?token=")
    assert filmed_board.api.get("/phone/link").json() == {"camera": filmed_board.links["camera"]}
    assert phone.api.get("/phone").json() == {"https_port": urlsplit(filmed_board.links["camera_https"]).port}


def test_the_cameras_token_sends_video_and_does_nothing_else(phone):
    assert phone.api.post("/phone/status", json={"phone": "first", "state": "filming"}).status_code == 204
    assert refusal(phone.api.post("/match", json={})) == (401, "token_needed")
    assert {refusal(phone.api.get(path)) for path in ("/camera/picture.jpg", "/phone/link")} == {(401, "token_needed")}


def test_the_table_displays_token_cannot_send_video(filmed_board):
    viewer = filmed_board.with_token(token_in(filmed_board.links["table"]))
    assert refusal(viewer.api.post("/phone/video", params=TAKE, content=body_of(filmed(1)))) == (403, "read_only")


def test_video_that_is_too_large_or_malformed_is_refused_with_the_reason(phone):
    large = phone.api.post("/phone/video", params=TAKE, content=bytes(PHONE_VIDEO_BYTES + 1))
    assert refusal(large) == (413, "too_large")
    assert "2 MB" in large.text
    assert refusal(phone.api.post("/phone/video", params=TAKE, content=b"not video")) == (422, "bad_video")


@pytest.mark.parametrize(
    ("limits", "words"),
    [(Limits(phone_bytes_per_s=100), "MB of video"), (Limits(phone_requests_per_s=0.1), "requests")],
)
def test_a_phone_that_sends_too_fast_is_told_the_limit(limits, words):
    inlet = PhoneInlet(PhoneFeed(), limits)
    with pytest.raises(CrokicamError, match=words) as caught:
        inlet.receive(Take("first", "1", "h264"), body_of(filmed(1)))
    assert caught.value.kind == "too_fast"


def test_a_board_with_another_camera_takes_no_video(board):
    assert refusal(board.api.post("/phone/video", params=TAKE, content=body_of(filmed(1)))) == (409, "no_phone")


def test_the_certificate_is_private_and_kept_when_the_address_changes(tmp_path):
    path = stored_certificate(tmp_path, ["board.local", "192.168.1.20"])
    first = path.read_bytes()
    assert stored_certificate(tmp_path, ["board.local", "192.168.1.21"]).read_bytes() == first
    assert path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize("fault", ["damaged", "expiring"])
def test_a_damaged_or_expiring_certificate_is_replaced(tmp_path, fault):
    old = self_signed(["board.local"], datetime.now(UTC) - timedelta(days=790)) if fault == "expiring" else b""
    (tmp_path / certificate.FILE_NAME).write_bytes(old)
    path = stored_certificate(tmp_path, ["bräde.local", "::1"])
    assert path.read_bytes() != old
    tls_context(path)


def own_files(folder, name):
    public, mark, private = self_signed(["localhost"], datetime.now(UTC)).partition(b"-----BEGIN PRIVATE")
    (folder / f"{name}.crt").write_bytes(public)
    (folder / f"{name}.key").write_bytes(mark + private)
    return folder / f"{name}.crt", folder / f"{name}.key"


def test_the_users_own_certificate_is_served_and_the_code_leads_straight_to_it(tmp_path):
    own, key = own_files(tmp_path, "own")
    with command("serve", "phone", *ON_LOOPBACK, "--home", tmp_path, "--certificate", own, "--key", key) as board:
        link = urlsplit(board.links["camera"])
        assert (link.scheme, link.hostname) == ("https", "localhost")
        served = ssl.get_server_certificate(("127.0.0.1", link.port), timeout=PATIENCE_S)
    assert served == own.read_text()


def test_a_certificate_that_cannot_be_used_is_explained(tmp_path):
    own, _ = own_files(tmp_path, "own")
    _, other_key = own_files(tmp_path, "other")
    for files, words in ((own, other_key), "not the key of"), ((own,), "--key"), ((tmp_path / "x",), "Cannot read"):
        with pytest.raises(CrokicamError, match=words):
            tls_context(*files)
