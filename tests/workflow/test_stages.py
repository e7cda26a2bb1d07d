"""The declarations of stages, the code that is in their keys, and the direction of imports."""

import ast
import subprocess
import sys
from collections.abc import Iterable
from functools import cache
from pathlib import Path

import pytest
from conftest import ROOT, write_simulation

from entronet.core import code
from entronet.core.chain import InMemory
from entronet.core.stage import STAGES, Output, Parent, Stage
from entronet.settings.loading import load_settings
from entronet.workflow import stages
from entronet.workflow.plan import make_plan
from entronet.workflow.planner import Planner
from entronet.workflow.tasks import Plan

PACKAGE = ROOT / "src/entronet"
FOLDERS = (
    "core settings genes io information prepare network ranking analysis export report "
    "simulate study workflow cli"
)


@cache
def imported(path):
    """The dotted names that a file imports, by Python's own parser."""
    names = []
    tree = ast.parse(path.read_text())
    tree.body = [n for n in tree.body if getattr(getattr(n, "test", n), "id", 0) != "TYPE_CHECKING"]
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            names += [each.name for each in node.names]
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, path
            names += [f"{node.module}.{each.name}" for each in node.names]
    return names


def run_by(path, found):
    """The package's files that importing a file, and calling its functions, can run."""
    for name in imported(path):
        parts = name.split(".")
        for end in range(1, len(parts) + 1):
            base = PACKAGE.parent.joinpath(*parts[:end])
            for file in (base / "__init__.py", base.with_suffix(".py")):
                if file.is_file() and file not in found:
                    found.add(file)
                    run_by(file, found)
    return found


def test_a_folder_imports_only_from_those_before_it():
    order = FOLDERS.split()
    assert {path.name for path in PACKAGE.glob("[!_]*")} - set(order) == {
        "api.py",
        "result.py",
        "py.typed",
    }
    for path in PACKAGE.glob("*/**/*.py"):
        own = path.relative_to(PACKAGE).parts[0]
        theirs = {name.split(".")[1] for name in imported(path) if name.startswith("entronet.")}
        assert theirs <= set(order[: order.index(own) + 1]), path


def test_a_stages_code_is_all_that_its_script_can_run():
    for name in stages.all_stages():
        files, libraries = code.code_of(stages.script_of(name))
        assert run_by(stages.script_of(name), set()) <= set(files), name
        assert all(map(stages.library_version, libraries)), name
    assert PACKAGE / "information/estimators/nsb.py" in code.code_of(stages.script_of("pairs"))[0]
    assert PACKAGE / "report/scripts/explorer.js" in code.code_of(stages.script_of("report"))[0]


@pytest.fixture(scope="module")
def keys(tmp_path_factory):
    """Gives the keys of each stage of a run that has them all."""
    folder = tmp_path_factory.mktemp("keys")
    write_simulation(folder, genes=20, samples=20)
    files = {"source": "data.csv", "regulators": "regulators.txt", "gold_standard": "gold.tsv"}
    dataset = {role: folder / name for role, name in files.items()}
    settings = load_settings({"datasets": {"a": dataset}, "network": {"subsamples": 1}})

    def plan():
        stages.code_key.cache_clear()
        return make_plan(settings, folder)

    yield plan
    stages.code_key.cache_clear()


def changed_stages(before, after):
    return {after.tasks[key].name for key in after.tasks.keys() - before.tasks.keys()}


def test_an_edit_changes_the_keys_of_the_stages_that_import_it_and_no_earlier(keys, monkeypatch):
    before, checksum = keys(), code._checksum
    imports = {t.name: code.code_of(stages.script_of(t.name))[0] for t in before.tasks.values()}
    of_reading = imports.pop("read")  # each new key of reading reads again, so it has its own test
    users = {}
    for path in set().union(*imports.values()) - set(of_reading):
        users.setdefault(frozenset(name for name in imports if path in imports[name]), path)
    assert len(users) > 15
    for names, path in users.items():
        monkeypatch.setattr(code, "_checksum", lambda p, path=path: checksum(p) + "x" * (p == path))
        resting = {
            task.name
            for task in before.tasks.values()
            if any(earlier.name in names for earlier in before.before(task.key))
        }
        assert changed_stages(before, keys()) == resting, path


@pytest.mark.parametrize(
    ("edited", "spared"),
    [
        ("network/assemble.py", {"prepare", "pairs", "threshold", "triplets", "ranking"}),
        ("network/criteria/definitions.py", {"discretize", "pairs", "pair_null", "threshold"}),
        ("ranking/consensus.py", {"embedding", "candidates", "network"}),
        ("report/report.html", {"network", "ranking", "exports"}),
    ],
)
def test_a_later_stages_code_is_not_in_an_earlier_key(edited, spared):
    for name in spared:
        assert PACKAGE / edited not in code.code_of(stages.script_of(name))[0], name


def test_a_new_reader_that_gives_the_same_bytes_computes_nothing_else(keys, monkeypatch):
    before, checksum, reader = keys(), code._checksum, PACKAGE / "io/readers/soft.py"
    monkeypatch.setattr(code, "_checksum", lambda path: checksum(path) + "x" * (path == reader))
    assert changed_stages(before, keys()) == {"read", "publish"}


def test_a_librarys_version_is_in_the_keys_of_the_stages_that_import_it(keys, monkeypatch):
    before, version = keys(), stages.library_version
    monkeypatch.setattr(stages, "library_version", lambda n: n == "xlsxwriter" or version(n))
    assert changed_stages(before, keys()) == {"exports", "publish"}


def test_planning_waits_for_no_large_library():
    program = (
        "import sys, entronet.workflow.plan as plan; plan.last_stages();"
        "print(*{name.partition('.')[0] for name in sys.modules})"
    )
    loaded = set(subprocess.check_output([sys.executable, "-c", program], text=True).split())
    large = {"numba", "scipy", "pandas", "pyarrow", "networkx", "matplotlib", "numpy"}
    assert loaded & large == {"numpy"}


@pytest.fixture
def toy(monkeypatch):
    """Declares stages for one test. `power` has two parents of one kind."""
    calls = []

    def number(n: int) -> int:
        calls.append(n)
        return n

    def power(base: int, exponent: int, more: Iterable[int]) -> int:
        return base**exponent + sum(more)

    def declare(**variants):
        parents = {
            role: Parent("number", variants=lambda scope, some=some: [{"n": n} for n in some])
            for role, some in variants.items()
        }
        outputs = {"value": Output("value.json")}
        monkeypatch.setitem(STAGES, "number", Stage(number, outputs, settings=["n"]))
        monkeypatch.setitem(STAGES, "power", Stage(power, outputs, parents))
        return calls

    stages.all_stages()
    monkeypatch.setattr("entronet.workflow.planner.code_key", str)
    return declare


def test_two_parents_of_one_kind_keep_their_roles(toy):
    calls = toy(base=[2], exponent=[3], more=[3, 100])
    assert InMemory({}, {}).one("power") == 2**3 + 103
    assert calls == [2, 3, 100]
    plan = Plan()
    (task,) = Planner(plan, {}).follow(Parent("power"))
    numbers = {
        role: [plan.tasks[Path(path).parent.name].settings["n"] for path in paths]
        for role, paths in task.inputs.items()
    }
    assert numbers == {"base": [2], "exponent": [3], "more": [3, 100]}
    toy(base=[3], exponent=[2], more=[3, 100])
    assert Planner(plan, {}).follow(Parent("power"))[0].key != task.key


@pytest.mark.parametrize("bases", [[], [2, 5]])
def test_a_missing_or_ambiguous_input_is_an_error(toy, bases):
    toy(base=bases, exponent=[3], more=[])
    with pytest.raises(TypeError, match=f"takes one 'base', but there are {len(bases)}"):
        InMemory({}, {}).one("power")
