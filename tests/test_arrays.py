"""The whole-array graph tools, against plain Python."""

from itertools import pairwise

import numpy as np
import pytest

from depixel.arrays import components, rotated, sorting, walks


def plain_walks(following):
    heads = [item for item in range(len(following)) if item not in following]
    found, seen = [], set()
    for item in [*heads, *range(len(following))]:
        walk = []
        while item >= 0 and item not in seen:
            seen.add(item)
            walk.append(item)
            item = following[item]
        found.append(walk)
    return sorted(walk for walk in found if walk)


def plain_components(count, a, b):
    lowest = list(range(count))
    for ends in zip(a, b, strict=True):
        kept, merged = sorted(lowest[end] for end in ends)
        lowest = [kept if label == merged else label for label in lowest]
    return [sorted(set(lowest)).index(label) for label in lowest]


def walked(following):
    order, starts = walks(np.array(following, np.intp))
    return [order[first:last].tolist() for first, last in pairwise(starts)]


@pytest.mark.parametrize("cut", [0, 0.05, 0.5, 1])
def test_random_chains_and_cycles_are_put_in_order(cut):
    rng = np.random.default_rng(0)
    for count in [*range(40), 200]:
        following = np.where(rng.random(count) < cut, -1, rng.permutation(count)).tolist()
        assert walked(following) == plain_walks(following)


@pytest.mark.parametrize("closed", [False, True])
@pytest.mark.parametrize("step", [1, -1])
def test_one_list_of_any_length_is_put_in_order(step, closed):
    for count in range(1, 70):
        following = [
            (item + step) % count if closed or 0 <= item + step < count else -1
            for item in range(count)
        ]
        assert walked(following) == plain_walks(following)


@pytest.mark.parametrize("density", [0, 0.3, 0.7, 2])
def test_components_are_numbered_in_order_of_their_first_nodes(density):
    rng = np.random.default_rng(0)
    for count in [*range(1, 40), 150]:
        a, b = rng.integers(count, size=(2, int(density * count)))
        assert components(count, a, b).tolist() == plain_components(count, a, b)


def test_a_long_shuffled_path_is_one_component():
    path = np.random.default_rng(0).permutation(5000)
    assert not components(5000, path[:-1], path[1:]).any()


def test_lists_are_gone_round_from_a_chosen_place():
    assert rotated(np.array([0, 3, 4, 6]), np.array([2, 0, 2])).tolist() == [2, 0, 1, 3, 4, 5]


def test_sorting_is_stable_over_all_32_bit_keys():
    keys = np.random.default_rng(0).choice([-(2**31), -1, 0, 7, 2**31 - 1], 500)
    assert np.array_equal(sorting(keys), np.argsort(keys, kind="stable"))
