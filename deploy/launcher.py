"""The program that the download starts: `crokicam`, with Python inside it."""

import multiprocessing
import runpy
import sys

from crokicam.cli import main


def run_as_python(arguments: list[str]) -> None:
    """Run `-m MODULE` or `-c CODE`. crokicam starts its workers with `sys.executable`, which here is this program."""
    option, target, *rest = arguments
    sys.argv = [target, *rest]
    if option == "-m":
        runpy.run_module(target, run_name="__main__")
    else:
        exec(target, {"__name__": "__main__"})


if __name__ == "__main__":
    multiprocessing.freeze_support()
    given = [argument for argument in sys.argv[1:] if argument not in ("-I", "-P", "-S")]
    if len(given) > 1 and given[0] in ("-m", "-c"):
        run_as_python(given)
    else:
        main()
