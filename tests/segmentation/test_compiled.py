"""Compiled code is kept from run to run, until any source that went into it changes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import firstwords

# A kernel in a sub-package, with a constant from each kind of place that numba does not watch.
KERNEL = """
from firstwords.elsewhere import ONES
from firstwords.segmentation import TENS
from firstwords.segmentation.compiled import kernel
from firstwords.segmentation.inner.neighbour import HUNDREDS

@kernel
def total():
    return 100 * HUNDREDS + 10 * TENS + ONES
"""
CONSTANTS = {
    "ONES": "elsewhere.py",
    "TENS": "segmentation/__init__.py",
    "HUNDREDS": "segmentation/inner/neighbour.py",
}
CALL = """
from firstwords.segmentation.inner.adding import total
print(total(), "kept" if total.stats.cache_hits else "compiled")
"""


def test_an_edit_to_anything_that_a_kernel_imports_compiles_it_again(tmp_path):
    package = tmp_path / "firstwords"
    only_code = shutil.ignore_patterns("__pycache__", "*.npz")
    shutil.copytree(Path(firstwords.__file__).parent, package, ignore=only_code)
    (package / "segmentation" / "inner").mkdir()
    (package / "segmentation" / "inner" / "__init__.py").touch()
    (package / "segmentation" / "inner" / "adding.py").write_text(KERNEL)

    def append(file, line):
        with (package / file).open("a") as stream:
            stream.write(f"{line}\n")

    def call():
        env = os.environ | {"PYTHONPATH": str(tmp_path), "NUMBA_CACHE_DIR": str(tmp_path / "kept")}
        return subprocess.check_output([sys.executable, "-c", CALL], env=env, text=True).strip()

    for name, file in CONSTANTS.items():
        append(file, f"{name} = 1")
    results = [call()]
    for name, file in CONSTANTS.items():
        append(file, f"{name} = 2")
        results.append(call())
    assert results == ["111 compiled", "112 compiled", "122 compiled", "222 compiled"]
    append("cli.py", "UNRELATED = 1")
    assert call() == "222 kept"
