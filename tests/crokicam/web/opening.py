"""`crokicam app` as a process, with a stand-in for the browser."""

import subprocess
import sys
from contextlib import contextmanager

WIFI_ADDRESS = "192.0.2.7"  # set aside for examples. Nothing connects to it
# Prints what the browser would be given. The usual port is 0, so that no test takes the real one, and the computer is
# on a network whether or not this one is.
WITHOUT_BROWSER = f"""
import webbrowser, ifaddr
webbrowser.open = lambda link: print("BROWSER", link, flush=True)
ifaddr.get_adapters = lambda: [ifaddr.Adapter("wlan0", "wlan0", [ifaddr.IP("{WIFI_ADDRESS}", 24, "wlan0")])]
from crokicam.cli import main, opening
opening.open_app.__defaults__ = (0, None)
main()
"""


@contextmanager
def opened(*words):
    """Gives the process and the link that it opened."""
    line = [sys.executable, "-c", WITHOUT_BROWSER, *map(str, words)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process, next(line.split()[1] for line in process.stdout if line.startswith("BROWSER"))
        finally:
            process.terminate()
