"""Many things of one kind, as a dataclass of arrays."""

from collections.abc import Callable
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

from depixel.arrays import Indices, Mask


@dataclass(frozen=True)
class Table:
    """Each field is a Table, or an array whose last axis has an entry for each thing."""

    def picked(self, which: Indices) -> Self:
        return self._combined(lambda column: column.take(which, axis=-1))

    def followed_by(self, *others: Self) -> Self:
        return self._combined(lambda *columns: np.concatenate(columns, axis=-1), *others)

    def where(self, chosen: Mask, other: Self) -> Self:
        """The chosen things, and the other's in place of the rest."""
        return self._combined(lambda own, theirs: np.where(chosen, own, theirs), other)

    def _combined(self, how: Callable[..., Any], *others: Self) -> Self:
        def combined(own: Any, *theirs: Any) -> Any:
            return own._combined(how, *theirs) if isinstance(own, Table) else how(own, *theirs)

        names = (field.name for field in fields(self))
        return type(self)(*(combined(*(getattr(t, n) for t in (self, *others))) for n in names))
