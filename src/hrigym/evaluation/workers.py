"""Runs independent pieces of work in other processes, and passes their progress back."""

import multiprocessing
import queue
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import ProcessPoolExecutor
from typing import Any, TypeVar

Report = Callable[[str, int], None]
"""Is told what is running, and how many more visits have finished."""

_Item = TypeVar("_Item")
_Outcome = TypeVar("_Outcome")

_reports: Any = None
_stopping: Any = None


def _start_worker(reports: Any, stopping: Any) -> None:
    global _reports, _stopping
    _reports, _stopping = reports, stopping
    reports.cancel_join_thread()  # unread progress must not keep the process alive
    sys.stdout = sys.stderr  # what an agent prints must not end up among the results


def _send(running: str, finished: int) -> None:
    if _stopping.is_set():
        raise KeyboardInterrupt
    _reports.put((running, finished))


def run_all(
    work: Callable[[_Item, Report], _Outcome], items: Sequence[_Item], workers: int, report: Report
) -> list[_Outcome]:
    """`work(item, report)` for each item. The first error stops the rest."""
    workers = min(workers, len(items))
    if workers == 1:
        return [work(item, report) for item in items]
    context = multiprocessing.get_context("spawn")
    reports, stopping = context.Queue(), context.Event()
    with ProcessPoolExecutor(workers, context, _start_worker, (reports, stopping)) as pool:
        futures = [pool.submit(work, item, _send) for item in items]
        try:
            while True:
                finished = [future.result() for future in futures if future.done()]
                try:
                    report(*reports.get(timeout=0.1))
                except queue.Empty:
                    if len(finished) == len(futures):
                        return finished
        finally:
            stopping.set()
