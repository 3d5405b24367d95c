"""The extension's dialog, made from the options' declarations, and the way back from its values."""

from collections.abc import Mapping
from html import escape
from typing import NamedTuple

from depixel.options import DECLARATIONS, Options
from depixel.options.values import MOST_COLOURS

MENU = "Images"
NAME = "Trace Pixel Art (depixel)"


class Field(NamedTuple):
    label: str
    most: float = 0
    """The largest value of a number; 0 for a switch or a choice."""
    decimals: int = 0
    zero: str = ""
    """What 0 stands for, in a number whose default is no number."""
    switch: str = ""
    """The label of a box to tick, for a number that is unset by default and may be 0."""


SECTIONS = {
    "Drawing": {
        "smoothness": Field("Smoothness", 1, 2),
        "curves": Field("Curves"),
        "shading": Field("Shading"),
        "outline": Field("Outline width, in art pixels", 4, 2, switch="Outlines as strokes"),
        "layout": Field("Layout"),
        "silhouette": Field("Silhouette only"),
        "offset": Field("Sticker border, in art pixels", 64, 1, "none"),
    },
    "Picture": {
        "remove_background": Field("Remove the background"),
        "grid": Field("Size of an art pixel", 256, 2, "find it"),
        "colors": Field("Colours", MOST_COLOURS, 0, "all"),
        "border": Field("Beyond the edge"),
        "antialias": Field("Anti-aliasing"),
        "dither": Field("Dithering"),
    },
}
FIELDS = {name: field for fields in SECTIONS.values() for name, field in fields.items()}


def inx(script: str) -> str:
    """The file that describes the extension to Inkscape."""
    lines = []
    for title, fields in SECTIONS.items():
        lines.append(f'<label appearance="header">{title}</label>')
        lines += (_param(name, field) for name, field in fields.items())
    params = "\n  ".join(lines)
    return f"""\
<?xml version="1.0" encoding="UTF-8"?>
<inkscape-extension xmlns="http://www.inkscape.org/namespace/inkscape/extension">
  <name>{NAME}</name>
  <id>org.depixel.trace</id>
  {params}
  <effect needs-live-preview="true">
    <object-type>all</object-type>
    <effects-menu><submenu name="{MENU}"/></effects-menu>
    <menu-tip>Replace the selected pixel art with smooth shapes</menu-tip>
  </effect>
  <script><command location="inx" interpreter="python">{script}</command></script>
</inkscape-extension>
"""


def options_from(values: Mapping[str, str]) -> Options:
    """The Options for the fields' values, as Inkscape spells them."""
    given = {name: text for name, text in values.items() if name in FIELDS}
    unset = {name for name in given if FIELDS[name].zero and not given[name].strip("0.")}
    # The arrows of this field pass through sizes that no grid has.
    if given.get("grid", "").startswith("0."):
        unset.add("grid")
    if values.get("outline_on", "true") != "true":
        unset.add("outline")
    return Options.of({name: text for name, text in given.items() if name not in unset})


def _param(name: str, field: Field) -> str:
    declared, default = DECLARATIONS[name], getattr(Options, name)
    label = f"{field.label} (0: {field.zero})" if field.zero else field.label
    if field.most:
        kind = f'"float" precision="{field.decimals}"' if field.decimals else '"int"'
        kind += f' min="0" max="{field.most}"' + ("" if field.zero else ' appearance="full"')
        content = str(0 if field.zero else 0.5 if field.switch else default)
    elif declared.placeholder:
        # Inkscape takes the first choice for the default.
        words = dict.fromkeys([default, *declared.placeholder.split("|")])
        words.pop("separate", None)  # it makes several files
        kind = '"optiongroup" appearance="combo"'
        content = "".join(f'<option value="{word}">{word}</option>' for word in words)
    else:
        kind, content = '"bool"', str(default).lower()
    texts = f'gui-text="{escape(label)}" gui-description="{escape(declared.help)}"'
    box = f'<param name="{name}_on" type="bool" gui-text="{field.switch}">false</param>\n  '
    return box * bool(field.switch) + f'<param name="{name}" type={kind} {texts}>{content}</param>'
