import ast
import importlib.metadata
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest
import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PYPI_NAMES = {"pytorch": "torch", "matplotlib-base": "matplotlib", "seaborn-base": "seaborn"}
PYPI_NAMES |= {"pysoundfile": "soundfile"}
PYTHON = (ROOT / ".python-version").read_text().strip()
NOT_LIBRARIES = {f"python={PYTHON}", "pip", "flite"}


def requirements(lines):
    parsed = map(Requirement, lines)
    return {canonicalize_name(PYPI_NAMES.get(r.name, r.name)): r.specifier for r in parsed}


def optional(*names):
    return [line for name in names for line in PROJECT["optional-dependencies"][name]]


def test_the_environment_and_the_package_agree_on_libraries_and_versions():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    extras = optional("cluster", "test", "word2vec")
    in_environment = requirements({*conda, *pip["pip"]} - NOT_LIBRARIES)
    assert in_environment == requirements(PROJECT["dependencies"] + extras)
    assert PROJECT["requires-python"] == f">={PYTHON}"


def imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_every_library_that_is_imported_is_declared():
    declared = requirements(PROJECT["dependencies"] + optional("cluster", "word2vec"))
    providers = importlib.metadata.packages_distributions() | {"sklearn": ["scikit-learn"]}
    files = [*ROOT.glob("src/**/*.py"), *ROOT.glob("notebooks/*.py")]
    used = {name.partition(".")[0] for file in files for name in imports(file)}
    for module in used - {"firstwords", *sys.stdlib_module_names}:
        assert declared.keys() & map(canonicalize_name, providers.get(module, [module])), module


# Each package and module at the top of firstwords. It may import only from the rows above its own.
LAYERS = [
    {"equality", "errors", "intervals", "progress", "signals", "sources"},
    {"evidence", "fingerprints", "hub", "locks", "parallel", "privacy"},
    {"store"},
    {"mapped", "tables"},
    {"corpora"},
    {"grounding", "segmentation"},
    {"analysis", "figures"},
    {"joining"},
    {"scorecard"},
    {"publishing"},
    {"commands"},
    {"cli"},
    {"__init__", "__main__"},
]


def faults_of_direction(package):
    """The files that `LAYERS` does not place, and the imports that go against it."""
    levels = {name: level for level, names in enumerate(LAYERS) for name in names}
    for file in sorted(package.rglob("*.py")):
        own = Path(file.relative_to(package).parts[0]).stem
        if own not in levels:
            yield f"{own} is not in LAYERS"
            continue
        for name in imports(file):
            top, other, *_ = *name.split("."), "__init__"
            if top != "firstwords" or other == own:
                continue
            if other not in levels or levels[other] >= levels[own]:
                yield f"{own} imports {name}"


def test_imports_point_one_way():
    assert list(faults_of_direction(ROOT / "src" / "firstwords")) == []


@pytest.mark.parametrize(
    ("file", "source", "fault"),
    [
        ("new/__init__.py", "", "new is not in LAYERS"),
        ("new.py", "", "new is not in LAYERS"),
        ("corpora/a.py", "from firstwords import new", "corpora imports firstwords.new"),
        ("corpora/a.py", "import firstwords as fw", "corpora imports firstwords"),
        ("corpora/text/__init__.py", "import firstwords.cli", "corpora imports firstwords.cli"),
        ("errors.py", "import firstwords.store", "errors imports firstwords.store"),
    ],
)
def test_an_unlisted_module_or_an_upward_import_is_a_fault(file, source, fault, tmp_path):
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).write_text(source)
    assert list(faults_of_direction(tmp_path)) == [fault]


def test_the_wheel_carries_the_book_and_finds_it(tmp_path):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", tmp_path]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        wheel.extractall(site := tmp_path / "site")
    sources = [*ROOT.glob("_*.yml"), *ROOT.glob("notebooks/*.py"), *ROOT.glob("book/**/*.*")]
    carried = site / "firstwords" / "_sources"
    assert all((carried / file.relative_to(ROOT)).is_file() for file in sources)
    script = "from firstwords.sources import ROOT; print(ROOT)"
    found = subprocess.check_output([sys.executable, "-c", script], cwd=site, text=True)
    assert Path(found.strip()) == carried.resolve()
