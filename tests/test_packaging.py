import ast
import importlib.metadata
import subprocess
import sys
import tomllib
import zipfile
from pathlib import Path

import yaml
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
PYPI_NAMES = {"pytorch": "torch", "matplotlib-base": "matplotlib", "seaborn-base": "seaborn"}
PYPI_NAMES |= {"pysoundfile": "soundfile"}
NOT_LIBRARIES = {"python=3.11", "pip", "flite", "spacy-model-en_core_web_lg"}


def requirements(lines):
    parsed = map(Requirement, lines)
    return {canonicalize_name(PYPI_NAMES.get(r.name, r.name)): r.specifier for r in parsed}


def test_the_environment_and_the_package_agree_on_libraries_and_versions():
    *conda, pip = yaml.safe_load((ROOT / "environment.yml").read_text())["dependencies"]
    extras = [
        line for name in ("cluster", "test") for line in PROJECT["optional-dependencies"][name]
    ]
    in_environment = requirements({*conda, *pip["pip"]} - NOT_LIBRARIES)
    assert in_environment == requirements(PROJECT["dependencies"] + extras)


def imports(file):
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)
        elif isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)


def test_every_library_that_is_imported_is_declared():
    declared = requirements(PROJECT["dependencies"] + PROJECT["optional-dependencies"]["cluster"])
    providers = importlib.metadata.packages_distributions() | {"sklearn": ["scikit-learn"]}
    files = [*ROOT.glob("src/**/*.py"), *ROOT.glob("notebooks/*.py")]
    used = {name.partition(".")[0] for file in files for name in imports(file)}
    for module in used - {"firstwords", *sys.stdlib_module_names}:
        assert declared.keys() & map(canonicalize_name, providers.get(module, [module])), module


def test_imports_point_one_way():
    levels = {"corpora": 1, "grounding": 2, "segmentation": 2, "analysis": 3, "figures": 3}
    levels |= {"joining": 4, "teaching": 5, "scorecard": 5, "publishing": 6, "commands": 7}
    levels |= {"cli": 8, "__main__": 9}
    for file in ROOT.glob("src/firstwords/**/*.py"):
        own = Path(file.relative_to(ROOT).parts[2]).stem
        for name in imports(file):
            package, other, *_ = *name.split("."), ""
            if package == "firstwords" and other != own and other in levels:
                assert levels[other] < levels.get(own, 0), f"{file.name} imports {name}"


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
