"""The `ways` command."""

import signal
import sys

from . import _native


def main() -> int:
    """Runs the command, with the signals as a process starts with them."""
    # Python's handler would only note Ctrl-C for later. One that the parent has ignored stays so.
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, signal.SIG_DFL)
    return _native.command_line(["ways", *sys.argv[1:]])


if __name__ == "__main__":
    sys.exit(main())
