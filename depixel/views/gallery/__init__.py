"""One self-contained page for judging results by eye."""

import base64
import hashlib
import json
from collections.abc import Sequence
from importlib.resources import files
from string import Template

from depixel.options import Options


def page(exhibits: Sequence[object], failures: Sequence[str], options: Options) -> str:
    """The page's HTML. `failures` has a line for each source that could not be shown."""
    data = {
        "curves": options.curves,
        "shading": options.shading,
        "pictures": exhibits,
        "failures": failures,
    }
    script = _asset("page.js")
    return Template(_asset("page.html")).substitute(
        style=_asset("page.css"),
        script=script,
        script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        # Only a "<" can end the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
    )


def _asset(name: str) -> str:
    return files(__name__).joinpath(name).read_text("utf-8")
