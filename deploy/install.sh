#!/usr/bin/env bash
# Install crokicam on Raspberry Pi OS as a service that starts at power-on. Run it again to update.
#
#   sudo deploy/install.sh [SOURCE]     SOURCE is pi (at first), usb, or a stream's address
set -euo pipefail

checkout=$(cd "$(dirname "$0")/.." && pwd)
root=${DESTDIR:-}
venv=$root/opt/crokicam
settings=$root/etc/crokicam.env
user=${SUDO_USER:-root}

fail() {
    echo "$1" >&2
    exit 1
}

case ${1:-} in -*) fail "Usage: sudo $0 [pi | usb | rtsp://ADDRESS]" ;; esac
[[ ${1:-} != *[\'$'\n']* ]] || fail "Write a ' in the address as %27."
[ "$(id -u)" = 0 ] || fail "Run this with sudo: sudo $0"
[ "$(getconf LONG_BIT)" = 64 ] || fail "crokicam needs the 64-bit Raspberry Pi OS. Write that to the card and try again."
# shellcheck source=/dev/null
release=$(. "$root/etc/os-release" && echo "${VERSION_ID:-13}")
[ "${release%%.*}" -ge 13 ] || fail "crokicam needs Raspberry Pi OS Trixie or newer. Write that to the card and try again."

echo "Installing the camera's packages..."
apt-get update -qq
DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends python3-picamera2 python3-venv avahi-daemon

echo "Installing crokicam..."
python=$root/usr/bin/python3
"$python" -m venv --system-site-packages "$venv"
# picamera2 is built against the system's numpy, so pip must not put another in front of it.
"$python" -c 'import numpy; print(f"numpy=={numpy.__version__}")' >"$venv/constraints.txt"
"$venv/bin/pip" install --quiet --prefer-binary --constraint "$venv/constraints.txt" "$checkout"
ln -sfn "$venv/bin/crokicam" "$root/usr/local/bin/crokicam"

# Only root may read the settings, since a stream's address holds its password.
[ -e "$settings" ] || (umask 077 && printf '%s\n' "CROKICAM_FLAGS=''" "CROKICAM_SOURCE='pi'" >"$settings")
if [ -n "${1:-}" ]; then
    sed -i '/^CROKICAM_SOURCE=/d' "$settings"
    printf "CROKICAM_SOURCE='%s'\n" "$1" >>"$settings"
fi

# The links are made before the service starts, so that both agree on the tokens.
links=$(runuser -u "$user" -- "$venv/bin/crokicam" serve --host 0.0.0.0 --links 2>&1) || fail "$links"

sed "s/@USER@/$user/" "$checkout/deploy/crokicam.service" >"$root/etc/systemd/system/crokicam.service"
systemctl daemon-reload
systemctl enable --quiet crokicam
systemctl restart crokicam

printf '\n%s\n\n%s\n' "crokicam is installed, and starts at every power-on." "$links"
