"""Imports run one way, so that each folder can be read without those above it."""

import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
MODULES = sorted(path.relative_to(ROOT) for path in ROOT.glob("cvhelpers/**/*.py"))
# Each may import only from those after it.
LAYERS = [
    "lessons",
    "__init__",
    "_workflow",
    "_display",
    "_checks",
    "_defaults",
    "_scoring",
    "_search",
    "_splitting",
    "_metrics",
    "_data",
    "_advice",
    "_formatting",
]


def nodes(module):
    return ast.walk(ast.parse((ROOT / module).read_text(encoding="utf-8")))


def imported_layers(module):
    names = []
    for node in nodes(module):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            relative = "." * node.level + (node.module or "")
            names.append(resolve_name(relative, ".".join(module.parent.parts)))
    ours = [name for name in names if name.split(".")[0] == "cvhelpers"]
    return {f"{name}.__init__".split(".")[1] for name in ours}


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_imports_run_one_way(module):
    layer = module.parts[1].removesuffix(".py")
    if layer == "_io":
        allowed = {"_io", "_data", "_advice", "_formatting"}
    else:
        allowed = set(LAYERS[LAYERS.index(layer) :])
    # The form offers read_table's options, and the challenge reads answers with it.
    if layer == "__init__" or {"_form", "_challenge"} & set(module.parts):
        allowed.add("_io")
    assert imported_layers(module) <= allowed


@pytest.mark.parametrize("module", MODULES, ids=str)
def test_no_module_reaches_for_anothers_private_names(module):
    private = []
    for node in nodes(module):
        if isinstance(node, ast.ImportFrom):
            private += [alias.name for alias in node.names]
        elif isinstance(node, ast.Attribute) and ast.unparse(node.value) not in (
            "self",
            "super()",
        ):
            private.append(node.attr)
    # Names that also end in an underscore are Python's and IPython's protocols.
    assert [name for name in private if name[0] == "_" and name[-1] != "_"] == []
