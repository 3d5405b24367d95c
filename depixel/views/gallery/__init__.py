"""One self-contained page for judging results by eye."""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files
from pathlib import Path
from string import Template

from depixel.options import Options
from depixel.pipeline import Product
from depixel.views.gallery.exhibit import exhibit_of

__all__ = ["gallery"]


def gallery(sources: Sequence[Path], options: Options) -> tuple[str, list[str]]:
    """The page's HTML, and a line for each source that could not be shown."""
    pictures, failures = [], []
    for source in sources:
        outcome = Product()
        with outcome.attempt():
            pictures.append(exhibit_of(source, options))
        failures += [f"{source}: {error}" for error in outcome.errors]
    data = {
        "curves": options.curves,
        "shading": options.shading,
        "pictures": pictures,
        "failures": failures,
    }
    script = _asset("page.js")
    html = Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # Only a "<" can end the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )
    return html, failures


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
