"""Doing one job for many items, in this process or on a Dask cluster."""

import asyncio
import copy
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing
from typing import Any, Self

from threadpoolctl import ThreadpoolController

from wsi_lib.errors import WsiError
from wsi_lib.progress import track

_CONNECT_SECONDS = 10
_LEAST_MEMORY = 2e9  # bytes, for a worker that runs a model
_AHEAD = 16  # items for each worker that are sent before their results are wanted
# A worker's threads take turns, so that it loads the model once and holds one item at a time.
_TURN = threading.Lock()


class Workers:
    """Within a `with` block: the cluster at `scheduler` or, without one, this process."""

    def __init__(self, scheduler: str | None, needs_model: bool) -> None:
        self.scheduler, self.needs_model = scheduler, needs_model
        self.client: Any = None
        self._undo = ExitStack()

    def __enter__(self) -> Self:
        if self.scheduler:
            self.client = self._undo.enter_context(closing(_connect(self.scheduler)))
        elif self.needs_model:
            # After each product NumPy's idle threads spin, on the cores that PyTorch wants next.
            own_blas = ThreadpoolController().select(prefix="libscipy_openblas")
            self._undo.enter_context(own_blas.limit(limits=1))
        return self

    def __exit__(self, *_: object) -> None:
        self._undo.close()

    def map[Shared, Item, Result](
        self,
        job: Callable[[Shared, Item], Result],
        shared: Shared,
        items: Iterable[Item],
        description: str,
        total: int,
    ) -> Iterable[Result]:
        """`job(shared, item)` for each of `items`, in order and with progress."""
        here = (job(shared, item) for item in items)
        return track(self._spread(job, shared, items) if self.client else here, description, total)

    def _spread[Result](
        self, job: Callable[..., Result], shared: Any, items: Any
    ) -> Iterator[Result]:
        from distributed import KilledWorker

        ahead = _AHEAD * self._count_workers()
        # Sent as a task and not scattered, because Dask can redo a task that a dead worker held.
        shared = self.client.submit(copy.copy, shared, pure=False)
        pending: deque[Any] = deque()
        try:
            for item in items:
                pending.append(self.client.submit(_in_turn, job, shared, item, pure=False))
                if len(pending) > ahead:
                    yield pending.popleft().result()
            yield from (future.result() for future in pending)
        except KilledWorker as error:
            raise WsiError(
                "Workers died again and again. Raise their --memory-limit, or see their logs."
            ) from error
        except WsiError:
            raise
        except Exception as error:  # the scheduler has gone, or a worker runs other code
            cause = f"{type(error).__name__}: {error}".splitlines()[0]
            raise WsiError(
                f"The cluster failed with {cause}\n"
                "See its logs, and check that every machine has the same version of wsi-book."
            ) from error

    def _count_workers(self) -> int:
        """How many there are, once it is clear that they can do the work."""
        try:
            self.client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise WsiError(f"The cluster at {self.scheduler} has no workers.") from None
        workers = self.client.scheduler_info(n_workers=-1)["workers"].values()
        least = min(worker["memory_limit"] or _LEAST_MEMORY for worker in workers)
        if self.needs_model and least < _LEAST_MEMORY:
            raise WsiError(
                f"A worker is limited to {least / 1e9:.1f} GB, too little for a model. "
                "Start the workers with --memory-limit 5GB."
            )
        return len(workers)


def _in_turn[Shared, Item, Result](
    job: Callable[[Shared, Item], Result], shared: Shared, item: Item
) -> Result:
    with _TURN:
        return job(shared, item)


def _connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise WsiError("A cluster needs Dask: pip install 'dask[distributed]'.") from None
    try:
        with ThreadPoolExecutor(1) as thread:  # Jupyter's own event loop may hold this one
            thread.submit(asyncio.run, _knock(scheduler)).result()
        return Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise WsiError(
            f"No Dask scheduler answers at {scheduler}. Give the tcp:// address that it printed."
        ) from error


async def _knock(scheduler: str) -> None:
    """Dask's client would wait for ever on a port that listens and is not a scheduler's."""
    from distributed import Security
    from distributed.comm import connect

    connecting = connect(scheduler, **Security().get_connection_args("client"))
    await (await asyncio.wait_for(connecting, _CONNECT_SECONDS)).close()
