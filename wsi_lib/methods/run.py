"""Running a method over every word of a data set, in this process or on a Dask cluster."""

import asyncio
import copy
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from typing import Any

from wsi_lib.descriptions.projection import sketch
from wsi_lib.errors import WsiError
from wsi_lib.methods import make_method
from wsi_lib.methods.base import Method
from wsi_lib.progress import track
from wsi_lib.senses import Senses
from wsi_lib.uses import Dataset, Uses

_CONNECT_SECONDS = 10
# A worker's threads take turns, so that it loads the model once and holds one word at a time.
_TURN = threading.Lock()


def induce(
    dataset: Dataset,
    method: str | Method = "auto",
    *,
    scheduler: str | None = None,
    whole_vectors: bool = False,
    **settings: Any,
) -> dict[str, Senses]:
    """The senses of each word. `method` is an estimator, or a name with its `settings`.

    `scheduler` is the address of a running Dask cluster to spread the words over. Unless
    `whole_vectors`, only a sketch of each word's `vectors` is kept, so that memory depends on the
    largest word and not on how many there are.
    """
    if isinstance(method, str):
        method = make_method(method, **settings)
    elif settings:
        method = copy.copy(method).set_params(**settings)
    if scheduler:
        return _induce_on_cluster(dataset, method, scheduler, whole_vectors)
    method.prepare(dataset)
    return {u.word: _induce_word(method, u, whole_vectors) for u in track(dataset.words, "Words")}


def _induce_word(method: Method, uses: Uses, whole: bool) -> Senses:
    senses = copy.copy(method).fit(uses).senses_  # what the copy learns goes with it
    if whole or senses.vectors is None:
        return senses
    return replace(senses, vectors=sketch(senses.vectors))


def _induce_in_turn(method: Method, uses: Uses, whole: bool) -> Senses:
    with _TURN:
        return _induce_word(method, uses, whole)


async def _knock(scheduler: str) -> None:
    """Dask's client would wait for ever on a port that listens and is not a scheduler's."""
    from distributed import Security
    from distributed.comm import connect

    connecting = connect(scheduler, **Security().get_connection_args("client"))
    await (await asyncio.wait_for(connecting, _CONNECT_SECONDS)).close()


def _induce_on_cluster(
    dataset: Dataset, method: Method, scheduler: str, whole: bool
) -> dict[str, Senses]:
    try:
        from distributed import Client, KilledWorker, as_completed
    except ImportError:
        raise WsiError("A cluster needs Dask: pip install 'dask[distributed]'.") from None
    try:
        with ThreadPoolExecutor(1) as thread:  # Jupyter's own event loop may hold this one
            thread.submit(asyncio.run, _knock(scheduler)).result()
        client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError) as error:
        raise WsiError(
            f"No Dask scheduler answers at {scheduler}. Give the tcp:// address that it printed."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=60)
        except TimeoutError:
            raise WsiError(f"The cluster at {scheduler} has no workers.") from None
        # Sent as a task and not scattered, because Dask can redo a task that a dead worker held.
        shared = client.submit(copy.copy, method.prepare(dataset), pure=False)
        largest_first = sorted(dataset, key=len, reverse=True)
        futures = [
            client.submit(_induce_in_turn, shared, u, whole, pure=False) for u in largest_first
        ]
        pending = as_completed(futures, loop=client.loop)
        try:
            done = [future.result() for future in track(pending, "Words", len(dataset))]
        except KilledWorker as error:
            raise WsiError("Workers died again and again on one word: see their logs.") from error
        except WsiError:
            raise
        except Exception as error:  # the scheduler has gone, or a worker runs other code
            cause = f"{type(error).__name__}: {error}".splitlines()[0]
            raise WsiError(
                f"The cluster failed with {cause}\n"
                "See its logs, and check that every machine has the same version of wsi-book."
            ) from error
    found = {senses.word: senses for senses in done}
    return {uses.word: found[uses.word] for uses in dataset}
