import numpy as np
import pytest
from scipy import stats

from minelab.intervals import Sums, paired_difference, paired_p_value, share


def test_the_exact_test_counts_coin_tosses():
    assert paired_p_value(9, 1) == pytest.approx(2 * 11 / 1024)
    assert paired_p_value(0, 0) == paired_p_value(4, 4) == 1


def test_intervals_keep_a_width_when_all_games_agree():
    assert share(20, 20).low == pytest.approx(20 / (20 + 1.96**2), abs=1e-4)
    assert paired_difference(0, 0, 20).low < 0 < paired_difference(0, 0, 20).high


def test_a_paired_interval_covers_the_truth_19_times_in_20():
    counts = np.random.default_rng(0).multinomial(400, [0.08, 0.05, 0.87], 2000)
    intervals = [paired_difference(first, second, 400) for first, second, _ in counts]
    assert np.mean([low <= 0.03 <= high for _, low, high in intervals]) == pytest.approx(0.95, abs=0.015)


def test_a_ratio_interval_covers_the_truth_19_times_in_20():
    generator, covered = np.random.default_rng(0), []
    for _ in range(1500):
        length = generator.exponential(20, 200)
        sums = Sums(["score", "lives"])
        sums.add({"score": 1000 * length, "lives": generator.poisson(length)})
        _, low, high = sums.ratios((1, "score", "lives"))
        covered.append(low <= 1000 <= high)
    assert np.mean(covered) == pytest.approx(0.95, abs=0.02)


def test_with_one_life_a_game_a_difference_of_ratios_is_the_paired_t_test():
    first, second = np.random.default_rng(0).normal(900, 50, (2, 30))
    sums = Sums(["first", "second", "lives"])
    for part in (slice(0, 7), slice(7, 30)):
        sums.add({"first": first[part], "second": second[part], "lives": np.ones(30)[part]})
    difference = sums.ratios((1, "first", "lives"), (-1, "second", "lives"))
    test = stats.ttest_rel(first, second)
    assert difference[1:] == pytest.approx(test.confidence_interval())
    assert sums.p_value(difference) == pytest.approx(test.pvalue)
