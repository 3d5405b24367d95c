"""Ellipses in the form that is easiest to fit, and the step that fits them."""

from dataclasses import dataclass

import numpy as np

from depixel.arrays import Floats, Indices, Points, dot
from depixel.draw.shading.table import Table
from depixel.drawing import Ellipse

_DAMPING = 0.015
# No step is longer than this, since the error is far from quadratic.
_LONGEST_STEP = 0.5


@dataclass(frozen=True)
class Ovals(Table):
    """Each is the unit circle of its own frame, in which the place centre + z is at αz + βz̄.

    A change is five numbers in that frame: two for a shift, one for growth and two for a stretch.
    So a step means the same for every ellipse, however large it is and however it is turned.
    """

    centres: Points
    alphas: Points
    betas: Points

    @classmethod
    def spread_like(cls, centres: Points, squares: Floats, skews: Points) -> "Ovals":
        """With radii of one standard deviation, given the means of |z|² and of z² about them."""
        along, across = (np.sqrt(2 / (squares + sign * np.abs(skews))) for sign in (1, -1))
        heading = skews / (np.abs(skews) + 1e-9)
        return cls(centres, (along + across) / 2 + 0j, (along - across) / 2 * heading)

    @property
    def radii(self) -> tuple[Floats, Floats]:
        """The long and the short."""
        alphas, betas = np.abs(self.alphas), np.abs(self.betas)
        return 1 / (alphas - betas), 1 / (alphas + betas)

    def ellipses(self) -> list[Ellipse]:
        angles = np.angle(-self.betas * self.alphas.conj(), deg=True) / 2
        radii = zip(*(each.tolist() for each in self.radii), strict=True)
        return list(map(Ellipse, self.centres.tolist(), radii, angles.round().tolist()))

    def inward(self, which: Indices, places: Points) -> Points:
        """Places, each in the frame of one oval."""
        z = places - self.centres[which]
        return self.alphas[which] * z + self.betas[which] * z.conj()

    def outward(self, within: Points) -> Points:
        """Where a point of each oval's frame lies."""
        z = self.alphas.conj() * within - self.betas * within.conj()
        return self.centres + z / (np.abs(self.alphas) ** 2 - np.abs(self.betas) ** 2)

    def grown(self, factors: Floats | float) -> "Ovals":
        return Ovals(self.centres, self.alphas / factors, self.betas / factors)

    def enlarged(self, scale: int) -> "Ovals":
        """As they lie in a picture that is this many times larger."""
        return Ovals(self.centres * scale, self.alphas / scale, self.betas / scale)

    def changed(self, by: Floats, least: float, thinnest: float) -> "Ovals":
        """After a change, but with no radius under `least`, nor under that share of the other."""
        growth, stretch = 1 + by[2], by[3] + 1j * by[4]
        alphas = growth * self.alphas + stretch * self.betas.conj()
        betas = growth * self.betas + stretch * self.alphas.conj()
        free = Ovals(self.centres, alphas, betas)
        long, short = free.radii
        short = np.maximum(short, np.maximum(least, thinnest * long))
        along, across = 1 / np.maximum(long, short), 1 / short
        return Ovals(
            free.outward(-by[0] - 1j * by[1]),
            alphas * ((across + along) / 2 / np.abs(alphas)),
            betas * ((across - along) / 2 / (np.abs(betas) + 1e-12)),
        )


def rates(within: Points, outwards: Points) -> Floats:
    """(5, points): how fast each number of a change moves points of a frame along unit vectors."""
    skews = within * outwards
    return np.array([outwards.real, outwards.imag, dot(outwards, within), skews.real, skews.imag])


def products(rows: Floats, weights: Floats, starts: Indices) -> Floats:
    """(problems, rows, rows): the normal matrices of least-squares problems, whose terms are
    consecutive columns."""
    matrices = np.empty((len(starts) - 1, len(rows), len(rows)))
    for k, row in enumerate(rows * weights):
        matrices[:, k, k:] = matrices[:, k:, k] = np.add.reduceat(rows[k:] * row, starts[:-1], 1).T
    return matrices


def newton_steps(matrices: Floats, pulls: Floats) -> Floats:
    """(numbers, problems): Gauss and Newton's step for each problem, with Levenberg's damping."""
    damping = _DAMPING * np.trace(matrices, axis1=1, axis2=2) / len(pulls) + 1e-3
    damped = matrices + damping[:, None, None] * np.eye(len(pulls))
    steps = np.linalg.solve(damped, pulls.T[..., None])[..., 0].T
    return steps / np.maximum(np.sqrt((steps**2).sum(axis=0)) / _LONGEST_STEP, 1)
