"""Runs a function over many items in child processes, so that a crash or hang costs one item.

The standard library's pools fail every pending item when a child dies, and cannot end one that
hangs inside a C extension.
"""

import multiprocessing
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Generic, NamedTuple, TypeVar

T = TypeVar("T")
_BATCH = 32
_WORTH_A_CHILD = 8


class Lost(NamedTuple):
    reason: str


def isolated_map(
    function: Callable[[T], bytes], items: Sequence[T], jobs: int, seconds: float
) -> Iterator[tuple[T, bytes | Lost]]:
    """Each item with its result, in the order in which they finish."""
    pending = deque(items)
    children = [_Child(function) for _ in range(min(jobs, -(-len(items) // _WORTH_A_CHILD)))]
    try:
        while pending or any(child.items for child in children):
            for child in children:
                # Batches shrink toward the end, so that the children finish together.
                child.feed(pending, min(_BATCH, 1 + len(pending) // (4 * len(children))))
            ready = wait([child.pipe for child in children if child.items], timeout=min(seconds, 1))
            for index, child in enumerate(children):
                if child.pipe in ready and (result := child.receive()) is not None:
                    yield child.items.popleft(), result
                elif child.pipe in ready or (
                    child.items and time.monotonic() > child.heard + seconds
                ):
                    cause = "crashed" if child.pipe in ready else f"took over {seconds:g} seconds"
                    child.stop()
                    children[index] = _Child(function)
                    yield child.items.popleft(), Lost(f"the reader {cause} on it")
                    pending.extendleft(child.items)
    finally:
        for child in children:
            child.stop()


class _Child(Generic[T]):
    def __init__(self, function: Callable[[T], bytes]) -> None:
        # Forking saves each child the imports, and is safe only without other threads.
        can_fork = sys.platform == "linux" and threading.active_count() == 1
        context = (
            multiprocessing.get_context("fork")
            if can_fork
            else multiprocessing.get_context("spawn")
        )
        self.pipe, theirs = context.Pipe()
        self.items: deque[T] = deque()
        self.heard = time.monotonic()
        self._process = context.Process(
            target=_serve, args=(function, theirs, self.pipe), daemon=True
        )
        self._process.start()
        theirs.close()

    def feed(self, pending: deque[T], count: int) -> None:
        if pending and not self.items:
            self.items.extend(pending.popleft() for _ in range(count))
            self.heard = time.monotonic()
            with suppress(OSError):  # A dead child shows when its answer is read.
                self.pipe.send(list(self.items))

    def receive(self) -> bytes | None:
        self.heard = time.monotonic()
        try:
            return self.pipe.recv_bytes()
        except (EOFError, OSError):
            return None

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _serve(function: Callable[[T], bytes], pipe: Connection, parents_end: Connection) -> None:
    parents_end.close()  # Or this child would not notice its parent's death.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    with suppress(EOFError, OSError):
        while True:
            for item in pipe.recv():
                pipe.send_bytes(function(item))
