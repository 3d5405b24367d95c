"""A page as one text, put together from the files in web/."""

import base64
import hashlib
import json
import re
from importlib.resources import files

WEB = files("depixel.apps.pages") / "web"

_PART = re.compile(r"^ *<!-- (\w+\.html) -->\n", re.MULTILINE)
_IMPORT = re.compile(r'^import (?:\{[^}]*\} from )?"\./(\w+\.js)";\n', re.MULTILINE)


def page(name: str, data: object, fetches: bool = False) -> str:
    """NAME.html with its style, script and data. Only with `fetches` may it ask its server."""
    script = "".join(_modules(f"{name}.js", {}).values())
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = "default-src 'none'; img-src data: blob:; style-src 'unsafe-inline'"
    policy += f"; script-src 'sha256-{digest}'" + "; connect-src 'self'" * fetches
    return _text("page.html").format(
        name=name,
        policy=policy,
        style=_text("page.css") + _text(f"{name}.css"),
        body=_markup(f"{name}.html"),
        # Only a "<" can end the element that holds the data.
        data=json.dumps(data, separators=(",", ":")).replace("<", "\\u003c"),
        script=script,
    )


def _markup(name: str) -> str:
    return _PART.sub(lambda part: _markup(part[1]), _text(name))


def _modules(name: str, found: dict[str, str]) -> dict[str, str]:
    """A module after all that it imports. They become one script, since the page is one file."""
    if name not in found:
        text = _text(name)
        for imported in _IMPORT.findall(text):
            _modules(imported, found)
        found[name] = _IMPORT.sub("", text)
    return found


def _text(name: str) -> str:
    return (WEB / name).read_text("utf-8")
