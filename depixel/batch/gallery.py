"""Many pictures into one gallery page, by the same workers that convert files."""

import json
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import cast

from depixel.batch.run import products
from depixel.options import Options
from depixel.pipeline import Form, Order, Product, Progress
from depixel.views.gallery import page
from depixel.views.gallery.exhibit import exhibit_of

_EXHIBIT = Form("json")


def orders_for(sources: Sequence[Path], options: Options) -> dict[int, Order]:
    return {number: Order(source, options, (_EXHIBIT,)) for number, source in enumerate(sources)}


def gallery(
    sources: Sequence[Path], options: Options, reach: Callable[[float], None] = lambda done: None
) -> tuple[str, list[str]]:
    """The page's HTML, and a line for each source that could not be shown.

    `reach` is told how many pictures are done.
    """
    made: dict[int, Product] = {}
    for number, product in products(_exhibit, orders_for(sources, options), options.jobs):
        made[number] = product
        reach(len(made))
    ordered = sorted(made.items())
    exhibits = [json.loads(data) for _, product in ordered for data in product.files.values()]
    failures = [f"{sources[n]}: {error}" for n, product in ordered for error in product.errors]
    return page(exhibits, failures, options), failures


def _exhibit(order: Order, _: Progress) -> Product:
    product = Product()
    with product.attempt():
        exhibit = exhibit_of(cast(Path, order.source), order.options)
        product.files[_EXHIBIT, ""] = json.dumps(exhibit).encode()
    return product
