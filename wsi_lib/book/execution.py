"""Running notebooks with papermill, several at a time."""

import os
import subprocess
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import papermill
from jupyter_client import AsyncKernelClient, KernelManager
from jupyter_client.kernelspec import KernelSpecManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from nbformat.v4 import new_markdown_cell

from wsi_lib.book.sources import declared, tags
from wsi_lib.errors import WsiError
from wsi_lib.progress import track

_CORES = os.cpu_count() or 1
_MOST_KERNELS = 4  # each holds the models in memory


class Kernel(KernelManager):
    """This interpreter, whichever kernels the user has registered, for one notebook after another.

    Importing torch and loading a model take longer than most chapters. So modules stay loaded
    between notebooks, and only the variables are cleared.
    """

    def __init__(self, threads: int = 1) -> None:
        super().__init__(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self.client_factory = AsyncKernelClient  # papermill's
        self._clients = ExitStack()
        environment = {"OMP_NUM_THREADS": str(threads), **os.environ}
        self.start_kernel(env=environment, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)

    def client(self, **options: Any) -> Any:
        """A client that `clear` closes: papermill leaves it open if the kernel is not its own."""
        client = super().client(**options)
        self._clients.callback(client.stop_channels)
        return client

    def clear(self) -> None:
        """Forget the last notebook."""
        self._clients.close()
        client = self.blocking_client()
        try:
            client.execute("get_ipython().reset()", silent=True, reply=True, timeout=300)
        finally:
            client.stop_channels()

    def close(self) -> None:
        """Stop the process."""
        self._clients.close()
        self.shutdown_kernel(now=True)


def execute_all(
    notebooks: Mapping[str, NotebookNode], parameters: Mapping[str, Any], out: Path
) -> dict[str, NotebookNode]:
    """Each notebook, run with those `parameters` that it declares. A failure stops the rest."""
    idle: SimpleQueue[Kernel] = SimpleQueue()

    def run(name: str) -> NotebookNode:
        own = {k: v for k, v in parameters.items() if k in declared(notebooks[name])}
        kernel = idle.get()
        try:
            done = papermill.execute_notebook(
                notebooks[name],
                None,
                {**own, "out": str(out)},
                progress_bar=False,
                start_timeout=300,
                km=kernel,
            )
            kernel.clear()
        except papermill.PapermillExecutionError as error:
            cause = "" if error.ename == "WsiError" else f"{error.ename}: "
            where = f"Chapter {name} stopped at cell [{error.exec_count}]"
            raise WsiError(f"{where}. {cause}{error.evalue}") from error
        except DeadKernelError as error:
            raise WsiError(f"Chapter {name} was killed, perhaps for lack of memory.") from error
        finally:
            idle.put(kernel)
        return _cleaned(done, own)

    workers = min(_CORES, _MOST_KERNELS, len(notebooks))
    with ThreadPoolExecutor(workers) as pool, ExitStack() as kernels:
        for _ in range(workers):
            idle.put(kernel := Kernel(_CORES // workers))
            kernels.callback(kernel.close)
        done = track(pool.map(run, notebooks), "Chapters", len(notebooks))
        return dict(zip(notebooks, done, strict=True))


def _cleaned(notebook: NotebookNode, parameters: Mapping[str, Any]) -> NotebookNode:
    """An executed notebook as a page: no timings, logs or local paths, and remarks as prose."""
    notebook.metadata = {name: notebook.metadata[name] for name in ("kernelspec", "language_info")}
    notebook.cells = [_as_prose(c) if "remark" in tags(c) else c for c in notebook.cells]
    fold: list[str] = []
    for cell in list(notebook.cells):
        cell.metadata = {k: v for k, v in cell.metadata.items() if k in ("tags", "mystnb") and v}
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
        if "parameters" in tags(cell):
            fold = [tag for tag in tags(cell) if tag != "parameters"]
            cell.metadata["mystnb"] = {"code_prompt_show": "Show the parameters"}
        if "injected-parameters" in tags(cell):
            cell.metadata["tags"] += fold
            cell.metadata["mystnb"] = {"code_prompt_show": "Show the parameters of this build"}
            lines = [f"{name} = {_without_folder(value)!r}" for name, value in parameters.items()]
            cell.source = "\n".join(["# Parameters of this build", *lines])
            cell.id = "injected-parameters"
            if not parameters:
                notebook.cells.remove(cell)
    return notebook


def _as_prose(cell: NotebookNode) -> NotebookNode:
    text = "\n\n".join(output.data["text/markdown"] for output in cell.outputs)
    return new_markdown_cell(text, id=cell.id, metadata={"tags": ["remark"]})


def _without_folder(value: object) -> object:
    return Path(value).name if isinstance(value, str) and Path(value).is_absolute() else value
