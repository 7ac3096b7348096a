from collections import Counter
from random import Random

import pytest
from scipy.stats import chi2_contingency, chisquare

import minelab as ml
from minelab.drills import Direct, MissingFactor, QuestionGenerator, draw_difficulty


def asked(count, max_table, seed=42):
    generator, questions = QuestionGenerator(Random(seed)), [None]
    for _ in range(count):
        questions.append(generator.next(questions[-1], max_table))
    return questions[1:]


def test_each_level_has_exactly_its_share_of_the_tickets():
    class EveryTicket(Random):
        tickets = iter(range(55))

        def randrange(self, stop):
            assert stop == 55
            return next(self.tickets)

    rng = EveryTicket()
    assert Counter(draw_difficulty(rng, 10) for _ in range(55)) == {k: k for k in range(1, 11)}


def test_the_two_forms():
    assert (str(Direct(3, 4)), Direct(3, 4).answer) == ("3 × 4 = ?", 12)
    assert (str(MissingFactor(a=3, b=4)), MissingFactor(3, 4).answer) == ("3 × ? = 12", 4)
    assert Direct(3, 4) == Direct(3, 4) != MissingFactor(3, 4)


def test_ones_are_rare_beside_tens():
    questions = asked(5000, 10)
    ones, tens = (sum(k in (q.a, q.b) for q in questions) for k in (1, 10))
    assert 0 < ones < tens / 5


@pytest.mark.parametrize("max_table", [2, 10])  # at 2, drawing again after a repeat would show
def test_factors_fit_the_weights_and_are_independent(max_table):
    questions, levels = asked(20_000, max_table), range(1, max_table + 1)
    pairs = Counter((q.a, q.b) for q in questions)
    table = [[pairs[a, b] for b in levels] for a in levels]
    expected = [len(questions) * a * b / sum(levels) ** 2 for a in levels for b in levels]
    assert chisquare(sum(table, []), expected).pvalue > 0.001
    assert chi2_contingency(table).pvalue > 0.001
    assert sum(isinstance(q, Direct) for q in questions) == pytest.approx(10_000, abs=300)
    assert all(a != b for a, b in zip(questions, questions[1:], strict=False))


def test_the_table_of_one_takes_turns():
    questions = asked(6, 1)
    assert set(questions[:2]) == {Direct(1, 1), MissingFactor(1, 1)} and questions == questions[:2] * 3


def test_a_seed_repeats_its_questions():
    assert asked(20, 10) == asked(20, 10) != asked(20, 10, seed=1)


@pytest.mark.parametrize("arguments", [(None, 0), (None, 2.5), (None, 10**30), (10, 10)])
def test_bad_arguments(arguments):
    with pytest.raises(ml.UsageError):
        QuestionGenerator(Random(1)).next(*arguments)


def test_a_seed_is_not_a_generator():
    with pytest.raises(ml.UsageError, match="random.Random"):
        QuestionGenerator(42)
