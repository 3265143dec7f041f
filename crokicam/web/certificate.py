"""The certificate for HTTPS, without which a browser lets no page use the camera."""

from __future__ import annotations

import ipaddress
import ssl
from collections.abc import Sequence
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from crokicam.errors import CrokicamError
from crokicam.hall.mqtt.private_files import write_private

FILE_NAME = "certificate.pem"
# Apple's systems refuse a certificate that lasts over 825 days, even one that their user has accepted.
LIFETIME = timedelta(days=800)
# Time to run for a season without a restart.
RENEWED_WITH = timedelta(days=90)
# For a phone whose clock is behind this computer's.
BACKDATED = timedelta(days=2)


def tls_context(certificate: Path, key: Path | None = None) -> ssl.SSLContext:
    """Load a PEM certificate and its key. Without `key`, the certificate's file must hold it too."""
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    try:
        context.load_cert_chain(certificate, key, password="")  # or OpenSSL would wait for one at the terminal
    except ssl.SSLError as error:
        message = (
            f"{key} is not the key of {certificate}."
            if error.reason == "KEY_VALUES_MISMATCH"
            else f"{certificate} must be a PEM certificate. Its key goes in that file or in --key, with no password."
        )
        raise CrokicamError("bad_certificate", message) from error
    except OSError as error:
        names = f"{certificate} or {key}" if key else certificate
        raise CrokicamError("bad_certificate", f"Cannot read {names}: {error.strerror}.") from error
    return context


def stored_certificate(folder: Path, names: Sequence[str]) -> Path:
    """Return the folder's self-signed certificate and key. Each new one costs every phone a warning, so it is kept."""
    from cryptography import x509

    path, now = folder / FILE_NAME, datetime.now(UTC)
    with suppress(OSError, ValueError, CrokicamError):
        tls_context(path)
        if now + RENEWED_WITH < x509.load_pem_x509_certificate(path.read_bytes()).not_valid_after_utc:
            return path
    write_private(path, self_signed(names, now).decode())
    return path


def self_signed(names: Sequence[str], now: datetime) -> bytes:
    """Return a new certificate for these host names and addresses, followed by its key, as PEM."""
    from cryptography import x509
    from cryptography.hazmat.primitives import hashes
    from cryptography.hazmat.primitives.asymmetric import ec
    from cryptography.hazmat.primitives.serialization import Encoding, NoEncryption, PrivateFormat

    alternatives: list[x509.GeneralName] = []
    for name in names:
        try:
            alternatives.append(x509.IPAddress(ipaddress.ip_address(name)))
        except ValueError:
            alternatives += [x509.DNSName(name)] if name.isascii() else []
    key = ec.generate_private_key(ec.SECP256R1())
    subject = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "crokicam")])
    certificate = (
        x509.CertificateBuilder()
        .subject_name(subject)
        .issuer_name(subject)
        .public_key(key.public_key())
        .serial_number(x509.random_serial_number())
        .not_valid_before(now - BACKDATED)
        .not_valid_after(now + LIFETIME)
        .add_extension(x509.SubjectAlternativeName(alternatives), critical=False)
        .add_extension(x509.BasicConstraints(ca=False, path_length=None), critical=True)
        .add_extension(x509.ExtendedKeyUsage([x509.OID_SERVER_AUTH]), critical=False)
        .sign(key, hashes.SHA256())
    )
    return certificate.public_bytes(Encoding.PEM) + key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, NoEncryption())
