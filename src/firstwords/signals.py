"""Ending a command in good order when it is told to stop."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

_SECONDS_TO_CLEAN_UP = 20


@contextmanager
def exit_on_termination() -> Iterator[None]:
    """Turn SIGTERM and SIGHUP into `SystemExit`, with the status 128 plus the signal's number.

    By default they end Python at once, which leaves its kernels and workers running and its
    unfinished files on disk. A signal that is ignored, as SIGHUP is under `nohup`, stays ignored.
    """
    numbers = [
        number
        for number in signal.Signals
        if number.name in ("SIGTERM", "SIGHUP")  # Windows has no SIGHUP.
        and signal.getsignal(number) == signal.SIG_DFL
        and threading.current_thread() is threading.main_thread()
    ]
    stopping = False

    def stop(number: int, _frame: FrameType | None) -> None:
        nonlocal stopping
        if stopping:  # A second signal must not cut the cleaning up short.
            return
        stopping = True
        if hasattr(signal, "alarm"):
            signal.alarm(_SECONDS_TO_CLEAN_UP)  # It ends Python if the cleaning up hangs.
        raise SystemExit(128 + number)

    for number in numbers:
        signal.signal(number, stop)
    try:
        yield
    finally:
        if not stopping:  # Otherwise joblib has still to end its workers, as Python exits.
            for number in numbers:
                signal.signal(number, signal.SIG_DFL)
