"""Imports point one way, and each outside library stays where it belongs."""

import ast
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[1]

LAYERS = [
    {"errors", "arrays"},
    {"bezier", "colour"},
    {"options", "scene"},
    {"bitmap", "drawing"},
    {"read", "trace"},
    {"tones"},
    {"draw"},
    {"write"},
    {"stages"},
    {"conversion"},
    {"apps"},
    {"api", "cli"},
    {"__main__"},
]
"""From the bottom up. A part may import itself and the layers below it."""


def imported(tree):
    """The modules that are imported anywhere in a file, inside functions too."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                yield inner if inner in TREES else node.module


TREES = {
    ".".join(path.relative_to(ROOT).with_suffix("").parts).removesuffix(".__init__"): ast.parse(
        path.read_text("utf-8")
    )
    for path in (ROOT / "depixel").rglob("*.py")
}
# The package's own module only passes the public names on.
IMPORTS = {name: set(imported(tree)) for name, tree in TREES.items() if name != "depixel"}


def part(module):
    return module.split(".")[1]


def test_a_part_imports_only_the_layers_below_it():
    level = {name: number for number, names in enumerate(LAYERS) for name in names}
    assert level.keys() == set(map(part, IMPORTS))
    uses = {(a, b) for a in IMPORTS for b in IMPORTS[a] & IMPORTS.keys() if part(a) != part(b)}
    assert {(a, b) for a, b in uses if level[part(a)] <= level[part(b)]} == set()


def test_no_modules_import_each_other_in_a_circle():
    assert set(TopologicalSorter(IMPORTS).static_order()) >= IMPORTS.keys()


@pytest.mark.parametrize(
    ("library", "users"),
    [
        ("svgwrite", {"stages.marks"}),
        ("cairosvg", {"write.raster.surface"}),
        (
            "lxml",
            {
                "write.parse",
                "write.check",
                "write.symbols",
                "apps.inkscape.placing",
                "write.raster.document",
                "write.raster.resvg",
                "write.raster.surface",
            },
        ),
        ("tqdm", {"cli.console"}),
    ],
)
def test_a_library_stays_behind_its_modules(library, users):
    using = (name for name in IMPORTS if any(m.split(".")[0] == library for m in IMPORTS[name]))
    assert {name.removeprefix("depixel.") for name in using} == users


def test_only_the_command_prints():
    printing = {
        name
        for name, tree in TREES.items()
        for node in ast.walk(tree)
        if isinstance(node, ast.Name) and node.id == "print"
    }
    assert printing == {"depixel.cli.console"}
