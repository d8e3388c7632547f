"""Running one chapter with papermill."""

import os
import re
import signal
import sys
from collections.abc import Mapping
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any

import papermill
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient.exceptions import DeadKernelError
from nbformat import NotebookNode
from papermill.translators import PythonTranslator

from firstwords.errors import InputError
from firstwords.publishing.chapters import without_path
from firstwords.publishing.failure import BuildError

# No fault of a chapter: the kernel warns of its own shutdown, and tqdm that it has no widgets.
_IGNORE = "__import__('warnings').filterwarnings('ignore', '.*do_shutdown|IProgress not found')"
_STRICT = "__import__('warnings').simplefilter('error')"


def _end_group(group: int) -> None:
    """End the workers that a kernel left. joblib's tracker ignores SIGTERM, tidies up and exits."""
    with suppress(ProcessLookupError, PermissionError):  # macOS gives the second for zombies.
        os.killpg(group, signal.SIGTERM)


def _manager(variables: Mapping[str, str], afterwards: ExitStack) -> type[AsyncKernelManager]:
    class Manager(AsyncKernelManager):
        """Starts this very Python, whatever kernels the user has installed under its name."""

        async def start_kernel(self, **options: Any) -> None:  # type: ignore[override]
            self.kernel_spec_manager = KernelSpecManager(kernel_dirs=[])
            self.transport_encryption = "auto"
            # A kernel waits in vain for joblib's tracker, which ends only after the kernel has.
            self.shutdown_wait_time = 0.8
            await super().start_kernel(**options, env={**os.environ, **variables})
            # The kernel leads a process group of its own, which no signal to ours reaches.
            if group := getattr(self.provisioner, "pgid", None):
                afterwards.callback(_end_group, group)

    return Manager


def execute(
    chapter: str,
    node: NotebookNode,
    parameters: Mapping[str, Any],
    tables: Path,
    *,
    strict: bool = False,
) -> NotebookNode:
    """Run a notebook and return it with its outputs; its tables go under `tables`.

    It runs in the current folder, so relative paths mean what the user means by them. What it
    writes to standard error, such as progress, is passed on and not kept. If `strict`, a warning
    is an error.
    """
    start_up = [_STRICT, _IGNORE] if strict else [_IGNORE]
    afterwards = ExitStack()
    try:
        executed: NotebookNode = papermill.execute_notebook(
            node,
            None,
            dict(parameters),
            progress_bar={"desc": f"  {chapter}", "leave": False, "ncols": 80},
            stderr_file=sys.stderr,
            kernel_manager_class=_manager({"FIRSTWORDS_TABLES": str(tables)}, afterwards),
            extra_arguments=[f"--IPKernelApp.exec_lines={line}" for line in start_up],
        )
    except papermill.PapermillExecutionError as error:
        first_line = error.source.strip().splitlines()[0]
        where = f"chapter {chapter}, code cell {error.exec_count}"
        if error.ename == InputError.__name__:
            raise InputError(f"{where}: {error.evalue}") from error
        traceback = re.sub(r"\x1b\[[\d;]*m", "", "\n".join(error.traceback))
        message = f"{where} ({first_line}) failed: {error.ename}: {error.evalue}"
        raise BuildError(f"{message}\n{traceback}") from error
    except DeadKernelError as error:
        raise BuildError(f"chapter {chapter}: Python died, perhaps for want of memory") from error
    finally:
        afterwards.close()
    return _for_publication(executed, parameters)


def _for_publication(node: NotebookNode, parameters: Mapping[str, Any]) -> NotebookNode:
    """Drop the progress reports, and cut the paths among the parameters down to file names."""
    shown = {name: without_path(value) for name, value in parameters.items()}
    # papermill keeps the whole notebook that it was given, solutions and all, as its input's path.
    node.metadata.papermill.update(parameters={}, input_path=None)
    for cell in node.cells:
        if "injected-parameters" in cell.metadata.get("tags", []):
            cell.source = PythonTranslator.codify(shown, "Parameters of this run").strip()
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("name") != "stderr"]
    return node
