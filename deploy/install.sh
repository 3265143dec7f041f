#!/usr/bin/env bash
# Install crokicam on Raspberry Pi OS as a service that starts at power-on. Run it again to update.
#
#   sudo deploy/install.sh [SOURCE]     SOURCE fixes the camera: pi, usb, phone, or a stream's address.
#                                       Without one, it is chosen in the console
#   sudo deploy/install.sh --links      only print the service's links again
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

# A value from the settings file, read as systemd does: the last one counts, and its quotes are optional.
setting() {
    sed -n "s/^[[:space:]]*$1=//p" "$settings" | tail -n 1 | sed -E "s/[[:space:]]+\$//; s/^(['\"])(.*)\1\$/\2/"
}

# The service's links, which depend on its camera, its flags and its data folder.
links() {
    local home
    home=$(setting CROKICAM_HOME)
    [ -z "$home" ] || export CROKICAM_HOME=$home
    # xargs splits the flags at spaces outside quotes, as systemd does.
    echo "$(setting CROKICAM_FLAGS) --links" | CROKICAM_SOURCE=$(setting CROKICAM_SOURCE) \
        xargs runuser -u "$user" -- "$venv/bin/crokicam" serve --host 0.0.0.0 2>&1
}

case ${1:-} in --links) ;; -*) fail "Usage: sudo $0 [pi | usb | phone | rtsp://ADDRESS | --links]" ;; esac
[[ ${1:-} != *[\'$'\n']* ]] || fail "Write a ' in the address as %27."
[ "$(id -u)" = 0 ] || fail "Run this with sudo: sudo $0"
if [ "${1:-}" = --links ]; then
    [ -e "$settings" ] || fail "crokicam is not installed yet. Run: sudo $0"
    links
    exit
fi
[ "$(getconf LONG_BIT)" = 64 ] || fail "crokicam needs the 64-bit Raspberry Pi OS. Write that to the card and try again."
# shellcheck source=/dev/null
release=$(. "$root/etc/os-release" && echo "${VERSION_ID:-13}")
[ "${release%%.*}" -ge 13 ] || fail "crokicam needs Raspberry Pi OS Trixie or newer. Write that to the card and try again."

echo "Installing the camera's packages..."
apt-get update -qq
packages=(python3-venv python3-numpy avahi-daemon polkitd mosquitto)
# Only Raspberry Pi OS has it. Plain Debian can use every other kind of camera.
if apt-cache show python3-picamera2 >/dev/null 2>&1; then packages+=(python3-picamera2); fi
DEBIAN_FRONTEND=noninteractive apt-get install -qq -y --no-install-recommends "${packages[@]}"

echo "Installing crokicam..."
python=$root/usr/bin/python3
"$python" -m venv --system-site-packages "$venv"
# picamera2 is built against the system's numpy, so pip must not put another in front of it.
"$python" -c 'import numpy; print(f"numpy=={numpy.__version__}")' >"$venv/constraints.txt"
"$venv/bin/pip" install --quiet --prefer-binary --constraint "$venv/constraints.txt" "$checkout"
ln -sfn "$venv/bin/crokicam" "$root/usr/local/bin/crokicam"

# Only root may read the settings, since a stream's address holds its password.
[ -e "$settings" ] || (umask 077 && printf '%s\n' "CROKICAM_FLAGS=''" "CROKICAM_SOURCE=''" >"$settings")
if [ -n "${1:-}" ]; then
    sed -i '/^CROKICAM_SOURCE=/d' "$settings"
    printf "CROKICAM_SOURCE='%s'\n" "$1" >>"$settings"
fi

# The links are made before the service starts, so that both agree on the tokens.
links=$(links) || fail "$links"

sed "s/@USER@/$user/" "$checkout/deploy/crokicam.service" >"$root/etc/systemd/system/crokicam.service"
sed "s/@USER@/$user/" "$checkout/deploy/crokicam.rules" >"$root/etc/polkit-1/rules.d/50-crokicam.rules"
systemctl enable --quiet crokicam
# In an image that is being prepared, systemd is not running, and the service starts at the first boot.
if [ -d "$root/run/systemd/system" ]; then
    systemctl daemon-reload
    systemctl restart crokicam
fi

printf '\n%s\n\n%s\n' "crokicam is installed, and starts at every power-on." "$links"
