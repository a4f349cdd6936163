"""The command as a process: its streams, its signals, and its exit status when something unforeseen happens."""

import gc
import os
import signal
import sys
import traceback
from types import FrameType

from trackscore.cli.standard_streams import guard_standard_streams

# Python's own status for an uncaught exception is 1, which would pass for a failed gate.
_CRASHED = 3
_INTERRUPTED = 130
_OBJECTS_BETWEEN_COLLECTIONS = 50_000


def launch() -> None:
    signal.signal(signal.SIGINT, lambda *_: os._exit(_INTERRUPTED))
    guard_standard_streams()
    try:
        _run()
    except KeyboardInterrupt:
        # Our clean-up is done by now. A normal exit would wait for every thread to finish its job.
        os._exit(_INTERRUPTED)
    except _Terminated as stop:
        signal.signal(stop.args[0], signal.SIG_DFL)
        signal.raise_signal(stop.args[0])
        # The first process of a container survives that.
        os._exit(128 + stop.args[0])
    except SystemExit:
        gc.freeze()
        raise
    except BaseException:
        traceback.print_exc()
        print("error: trackscore failed unexpectedly. Please report the lines above.", file=sys.stderr)
        sys.exit(_CRASHED)


def _run() -> None:
    # We use no linear algebra to speak of, and OpenBLAS's idle threads spin while NumPy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes a great many objects and no garbage.
    gc.disable()
    from trackscore.cli.main import load_command, main

    load_command(sys.argv[1] if sys.argv[1:] else "")

    gc.freeze()
    # Parsing JSON also makes a great many objects and no garbage.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    gc.enable()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    for name in ("SIGTERM", "SIGHUP"):
        # Windows has no SIGHUP, and under nohup it stays ignored.
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), _terminate)
    main()


class _Terminated(BaseException):
    """Carries a signal's number up the stack, so that half-written output is removed on the way."""


def _terminate(number: int, _frame: FrameType | None) -> None:
    # timeout(1) sends its signal twice, and the second must not break into the clean-up.
    signal.signal(number, signal.SIG_IGN)
    raise _Terminated(number)
