"""python -m benchmarks.materials: fit the score, and write depixel/tones.network.py."""

import argparse
from itertools import pairwise
from pathlib import Path

import numpy as np

from benchmarks.materials import labelled
from benchmarks.materials.generated import Example, example
from depixel.arrays import Floats, packed, unpacked
from depixel.bitmap import Bitmap
from depixel.colour import pair_colours, pair_keys
from depixel.options import Options
from depixel.read.border import choose_border
from depixel.tones.backdrop import without_backdrop
from depixel.tones.dither import blend_dithering
from depixel.tones.features import touching_pairs

HIDDEN = (32, 16)
WEIGHTS = Path(__file__).parents[2] / "depixel" / "tones" / "network.py"
SCALE = 1000
REAL_SHARE = 0.08


def rows(found: Example) -> Floats:
    """For each pair: the share of its edge that is soft, its weight, and its features."""
    bitmap = Bitmap(found.pixels, choose_border([found.pixels], Options()))
    undo = Options(dither="undo", shading="smooth")
    (bitmap,), _ = blend_dithering([bitmap], np.empty(0, np.uint64), undo)
    (bitmap,), on_backdrop = without_backdrop([bitmap])
    pairs, colours = touching_pairs([bitmap]), packed(bitmap.pixels)
    soft = np.zeros(len(pairs.keys))
    for c, m in (colours, found.materials), (colours.T, found.materials.T):
        keys = pair_keys(c[1:], c[:-1])[m[1:] & m[:-1] > 0]
        keys = keys[np.isin(keys, pairs.keys)]
        soft += np.bincount(np.searchsorted(pairs.keys, keys), minlength=len(soft))
    share = soft / pairs.contacts
    # In a busy picture an edge that can hardly be seen is better blended than left as a shard.
    if found.is_busy:
        share = np.maximum(share, (2 - pairs.distances / 0.05).clip(0, 1))
    # Across several shades at once a step is an edge, even in one material.
    ends = unpacked(pair_colours(pairs.keys))
    share *= ((0.32 - pairs.distances) / 0.1 + 3 * (ends[..., 3] < 255).all(axis=0)).clip(0, 1)
    weights = pairs.contacts**0.8 * np.sqrt(pairs.distances.clip(max=0.2))
    weights *= 1 if found.is_busy else 3
    return np.column_stack([share, weights, pairs.features])[~np.isin(pairs.keys, on_backdrop)]


def mixture(made: list[Floats], real: list[Floats]) -> Floats:
    """All rows, with the real art's weighted to be a fixed share of the whole."""
    generated, labels = np.vstack(made), np.vstack(real)
    labels[:, 1] *= REAL_SHARE * generated[:, 1].sum() / labels[:, 1].sum()
    return np.vstack([generated, labels])


def forward(layers: list[Floats], features: Floats) -> list[Floats]:
    """What goes into each layer, and the scores. A layer's last row is its bias."""
    values = [features]
    for layer in layers:
        values.append(
            (np.maximum(values[-1], 0) if len(values) > 1 else features) @ layer[:-1] + layer[-1]
        )
    return values


def fit(data: Floats, steps: int) -> list[Floats]:
    """Adam on the cross-entropy, with rows drawn by their weights."""
    rng = np.random.default_rng(0)
    middle, spread = data[:, 2:].mean(axis=0), data[:, 2:].std(axis=0) + 0.05
    features = ((data[:, 2:] - middle) / spread).astype(np.float32)
    sizes = features.shape[1], *HIDDEN, 1
    layers = [rng.normal(0, a**-0.5, (a + 1, b)).astype(np.float32) for a, b in pairwise(sizes)]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    batches = rng.choice(len(data), (steps, 256), p=data[:, 1] / data[:, 1].sum())
    for step, batch in enumerate(batches):
        noise = rng.standard_normal((len(batch), sizes[0]), np.float32)
        values = forward(layers, features[batch] + 0.15 * noise)
        error = ((0.5 + 0.5 * np.tanh(values[-1] / 2) - data[batch, :1]) / len(batch)).astype(
            np.float32
        )
        for k in reversed(range(len(layers))):
            given = np.maximum(values[k], 0) if k else values[k]
            slope = np.vstack([given.T @ error, error.sum(axis=0)]) + 1e-4 * layers[k]
            error = error @ layers[k][:-1].T * (values[k] > 0)
            means[k] += 0.1 * (slope - means[k])
            squares[k] += 0.01 * (slope**2 - squares[k])
            layers[k] -= 0.004 * (1 - step / steps) * means[k] / (np.sqrt(squares[k]) + 1e-7)
    # The first layer takes over the scaling of the features.
    layers[0][:-1] /= spread[:, None]
    layers[0][-1] -= middle @ layers[0][:-1]
    return layers


def wrong(layers: list[Floats], data: Floats) -> float:
    """The weighted percentage of pairs that get the wrong answer."""
    mistaken = (forward(layers, data[:, 2:])[-1][:, 0] > 0) != (data[:, 0] > 0.5)
    return float(100 * np.average(mistaken, weights=data[:, 1]))


def write(layers: list[Floats]) -> None:
    blocks = (
        "\n".join(" ".join(map(str, row)) for row in np.rint(layer * SCALE).astype(int).tolist())
        for layer in layers
    )
    heading = (
        '"""The materials\' score, in thousandths. `python -m benchmarks.materials` writes it."""'
    )
    text = "\n\n".join(blocks)
    WEIGHTS.write_text(f'{heading}\n\n# ruff: noqa: E501\nLAYERS = """\\\n{text}"""\n', "utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pictures", type=int, default=6300)
    parser.add_argument("--steps", type=int, default=20000)
    parser.add_argument(
        "--share",
        type=Path,
        default=Path("/usr/share"),
        help=f"where {', '.join(labelled.PACKAGES)} are",
    )
    chosen = parser.parse_args()
    real = [rows(found) for found in labelled.examples(chosen.share)]
    made = [rows(example(seed)) for seed in range(chosen.pictures)]
    layers = fit(mixture(made[len(made) // 10 :], real), chosen.steps)
    print(f"wrong on {wrong(layers, np.vstack(made[: len(made) // 10])):.1f}% held out")
    print(f"wrong on {wrong(layers, np.vstack(real)):.1f}% of the labelled pairs")
    write(layers)


if __name__ == "__main__":
    main()
