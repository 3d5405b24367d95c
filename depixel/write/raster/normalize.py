"""Rewrites an SVG in the plain form that both renderers read alike.

Afterwards it has no CSS and no editor's notes, colours and opacities have one spelling each, and
nothing in it refers to anything outside it.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import cssselect2
import tinycss2
from lxml import etree
from tinycss2.color4 import parse_color

from depixel.write.parse import NUMBER, SVG, Element, quote

Doubt = tuple[Element, str]
"""A thing that may be drawn wrongly: where it is, and its name."""

_OF_ANY_GRADIENT = ("gradientUnits", "gradientTransform", "spreadMethod")

_COLOURS = {"fill", "stroke", "color", "stop-color"}
_SHORT_COLOUR = re.compile("#[0-9a-fA-F]{6}|none")

_GEOMETRY = re.compile("[cfr]?[xy][12]?|r|d|points|width|height|viewbox|href|offset|id|transform")
"""Attributes that mean something else, or nothing, as CSS properties."""

_LAYOUT = re.compile("(min-|max-)?(width|height)|margin.*|position|vertical-align")
"""Properties that place the root on a web page, and say nothing of the picture."""

_UNSEEN = re.compile("--|-inkscape-font|-inkscape-stroke:none")
"""Declarations that draw nothing by themselves."""

_BARE_H = re.compile("h(?=[A-Za-z]|$)")
"""depixel 0.1 wrote a step of no length so, in smooth shading."""


def normalize(root: Element) -> list[Doubt]:
    """Rewrites the tree in place, and returns what had to be left out."""
    left_out = list(_inline_css(root))
    if root.xpath("boolean(/processing-instruction('xml-stylesheet'))"):
        left_out.append((root, "a linked style sheet"))
    foreign = {element.tag for element in root.iterdescendants("*") if "}" in name_of(element)}
    undrawn = "{*}style", "{*}title", "{*}desc", "{*}metadata"
    etree.strip_elements(root, *undrawn, *foreign, with_tail=False)
    for element in root.iter(etree.Element):
        for name, value in element.items():
            key, text = str(name), str(value)
            if key.rpartition("}")[2] == "href":
                left_out += _keep_inside(element, key)
            elif (plain := _respelled(key, text)) != text:
                element.set(key, plain)
    for element in root.iter("{*}a"):  # CairoSVG takes a link for text
        element.tag = element.tag[:-1] + "g"
    for element in root.iterdescendants("{*}image", "{*}svg", "{*}symbol"):
        # CairoSVG would have it inherit the root's.
        element.set("preserveAspectRatio", element.get("preserveAspectRatio", "xMidYMid"))
    _complete_gradients(root)
    return left_out


def name_of(element: Element) -> str:
    """An SVG element's plain name. That of any other keeps its {namespace}."""
    return element.tag.removeprefix(f"{{{SVG}}}")


def _keep_inside(element: Element, key: str) -> Iterator[Doubt]:
    """Leaves a reference as a plain href if it stays within the file, and otherwise removes it."""
    address = str(element.attrib.pop(key, "")).strip()
    if name_of(element) == "a":
        return
    if not address.startswith(("#", "data:")):
        yield element, f"the linked file {quote(address)}"
    elif "href" not in element.attrib:
        element.set("href", address)


def _complete_gradients(root: Element) -> None:
    """Copies into each gradient what it takes from another. CairoSVG loses that at a second use."""
    gradients = list(root.iter("{*}linearGradient", "{*}radialGradient"))
    by_link = {f"#{gradient.get('id')}": gradient for gradient in reversed(gradients)}
    templates = {g: by_link.get(str(g.attrib.pop("href", ""))) for g in gradients}
    for gradient in gradients:
        template, seen = templates[gradient], {gradient}
        while template is not None and template not in seen:
            for name, value in template.items():
                is_shared = template.tag == gradient.tag or name in _OF_ANY_GRADIENT
                if is_shared and name != "id" and name not in gradient.attrib:
                    gradient.set(name, value)
            if gradient.find("{*}stop") is None:
                gradient.extend(map(deepcopy, template.iterfind("{*}stop")))
            seen.add(template)
            template = templates[template]


def _respelled(name: str, value: str) -> str:
    if name == "d":
        return _BARE_H.sub("", value)
    value = value.strip()
    if name in _COLOURS and not _SHORT_COLOUR.fullmatch(value):
        return _colour(value)
    if name.endswith("opacity") and (match := re.fullmatch(f"({NUMBER})(%?)", value)):
        return f"{min(max(float(match[1]) / (100 if match[2] else 1), 0), 1):f}"
    if name == "image-rendering" and value in ("pixelated", "crisp-edges"):
        return "optimizeSpeed"
    return value


def _colour(text: str) -> str:
    """Any colour of sRGB as rgba(r,g,b,a); anything else as it is."""
    colour = parse_color(text)
    if isinstance(colour, str):
        return "currentColor"
    if colour is None or colour.space not in ("srgb", "hsl", "hwb"):
        return text
    red, green, blue = (round(255 * min(max(v, 0), 1)) for v in colour.to("srgb").coordinates)
    return f"rgba({red},{green},{blue},{colour.alpha:f})"


def _inline_css(root: Element) -> Iterator[Doubt]:
    """Turns style sheets and `style` attributes into presentation attributes."""
    sheets = list(root.iter("{*}style"))
    if not sheets and not root.xpath("boolean(//@style)"):
        return
    matcher = cssselect2.Matcher()
    for sheet in sheets:
        yield from ((sheet, name) for name in _add_rules(sheet, matcher))
    for wrapper in cssselect2.ElementWrapper.from_xml_root(root).iter_subtree():
        element = wrapper.etree_element
        blocks = [block for *_, block in matcher.match(wrapper)]  # the weakest first
        blocks.append(_block(element.attrib.pop("style", "")))
        items = [item for block in blocks for item in block]
        if any(item.type != "declaration" for item in items):
            yield element, "nested or invalid CSS"
        declarations = (item for item in items if item.type == "declaration")
        for item in sorted(declarations, key=lambda item: item.important):
            name = item.lower_name
            value = tinycss2.serialize(t for t in item.value if t.type != "comment").strip()
            if _UNSEEN.match(f"{name}:{value}") or (element is root and _LAYOUT.fullmatch(name)):
                continue
            is_property = re.fullmatch("[a-z][a-z-]*", name) and not _GEOMETRY.fullmatch(name)
            if not is_property:
                yield element, f"the CSS {quote(f'{name}: {value}')}"
            if is_property or name == "transform":
                element.set(name, value)


def _add_rules(sheet: Element, matcher: Any) -> Iterator[str]:
    """Adds a <style>'s rules to the matcher, and names those that it cannot take."""
    if sheet.get("media", "all") not in ("all", "screen"):
        yield "<style media>"
        return
    css = "".join(map(str, sheet.itertext()))
    for rule in tinycss2.parse_stylesheet(css, skip_comments=True, skip_whitespace=True):
        if rule.type != "qualified-rule":
            yield f"the CSS {quote('@' + rule.at_keyword)}" if rule.type == "at-rule" else "bad CSS"
            continue
        try:
            selectors = cssselect2.compile_selector_list(rule.prelude)
        except cssselect2.SelectorError:
            yield f"the CSS selector {quote(tinycss2.serialize(rule.prelude).strip())}"
            continue
        for selector in selectors:
            if selector.pseudo_element is None:
                matcher.add_selector(selector, _block(rule.content))


def _block(css: Any) -> list[Any]:
    return list(tinycss2.parse_blocks_contents(css, skip_comments=True, skip_whitespace=True))
