"""Where the `gridproof` command starts. It imports next to nothing until Ctrl-C is taken care of."""

import gc
import os
import signal
import sys

_INTERRUPTED = 130  # Exit.INTERRUPTED, which takes long to import


def _exit_at_once(number: int, frame: object) -> None:
    """For Ctrl-C while there is nothing to clean up. An exception could be lost in the midst of an import."""
    os._exit(_INTERRUPTED)


def main() -> None:
    """Set the process up for a command, run it, and exit."""
    while_working = signal.getsignal(signal.SIGINT)
    is_ignored = while_working == signal.SIG_IGN  # as it is in a background job
    otherwise = signal.SIG_IGN if is_ignored else _exit_at_once
    signal.signal(signal.SIGINT, otherwise)
    gc.set_threshold(100_000)  # a large board grounds to a million objects, and none is garbage

    import logging
    from contextlib import suppress

    from gridproof import api
    from gridproof.cli import streams

    streams.set_up()
    logging.disable()  # Dask logs tracebacks of the faults that it also raises
    with suppress(OSError):  # which will come again, and be reported, when a worker is needed
        api.expect(sys.argv[1] if sys.argv[1:] else "")

    from gridproof.cli import commands
    from gridproof.cli.output import Exit

    try:
        signal.signal(signal.SIGINT, while_working)
        code = commands.run(sys.argv[1:])
        signal.signal(signal.SIGINT, otherwise)
    except KeyboardInterrupt:  # it came just outside the command, or while an error was being reported
        os._exit(_INTERRUPTED)
    except Exception as error:  # Python would exit with 1, which here means "impossible"
        sys.excepthook(type(error), error, error.__traceback__)
        code = Exit.CHECK_FAILED
    gc.freeze()  # or Python would search every object for garbage as it exits
    sys.exit(code)
