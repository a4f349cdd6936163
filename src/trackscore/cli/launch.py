"""The command as a process: what must be settled before the rest is imported."""

import gc
import os
import signal
from types import FrameType

_INTERRUPTED = 130


def launch() -> None:
    signal.signal(signal.SIGINT, _leave)
    # We use no linear algebra to speak of, and OpenBLAS's idle threads spin while NumPy loads.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Importing makes a great many objects and no garbage.
    gc.disable()
    from trackscore.cli.main import main

    gc.freeze()
    gc.enable()
    signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        main()
    except (KeyboardInterrupt, SystemExit) as stop:
        # Our clean-up is done by now. A normal exit would wait for every thread to finish its job.
        if getattr(stop, "code", _INTERRUPTED) == _INTERRUPTED:
            _leave(signal.SIGINT, None)
        gc.freeze()
        raise


def _leave(_signal: int, _frame: FrameType | None) -> None:
    os._exit(_INTERRUPTED)
