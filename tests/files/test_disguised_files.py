"""Whatever its headers, a file gives the right counts or a question that leads to them."""

import datetime
from collections import Counter
from itertools import pairwise
from random import Random

import pytest

from tests.files.reading_helpers import answers, read, weighted

STATES = [["sun", "rain", "fog"], ["1", "2", "3", "4"], ["paid search", "email", "direct", "ad"]]


def walk(random, states, length):
    path = [random.choice(states)]
    while len(path) < length:
        path.append(path[-1] if random.random() < 0.4 else random.choice(states))
    return path


def decoys(random, rows):
    makers = [
        lambda: random.choice(["red", "green", "blue"]),
        lambda: f"{random.uniform(0, 90):.2f}",
        lambda: str(random.randrange(1000)),
        lambda: random.choice("01"),
        lambda: "same",
    ]
    return [[make() for _ in range(rows)] for make in random.sample(makers, random.randrange(4))]


def ids(random, count):
    spell = random.choice([str, "u{}".format, lambda n: f"{n * 7919 % 4096:03x}z"])
    return [spell(n) for n in range(11, 11 + count)]


def make_log(random):
    states, rows, counts = random.choice(STATES), [], Counter()
    start = datetime.datetime(2021, 3, 1)
    clock = random.choice(
        [
            lambda step: step + 1,
            lambda step: round(step + random.random() * step / 9, 3) + step * step,
            lambda step: start + datetime.timedelta(step**2, random.randrange(80_000)),
        ]
    )
    for subject in ids(random, random.randint(3, 14)):
        path = walk(random, states, random.randint(3, 9))
        counts.update(pairwise(path))
        rows += [(subject, str(clock(step)), s) for step, s in enumerate(path)]
    columns = [*map(list, zip(*rows, strict=True)), *decoys(random, len(rows))]
    random.shuffle(columns)
    return columns, counts


def make_panel(random):
    states, width = random.choice(STATES), random.randint(3, 7)
    paths = [walk(random, states, width) for _ in range(random.randint(8, 25))]
    extra = [c for c in decoys(random, len(paths)) if set(c) != {"0", "1"} or "1" not in states]
    cut = random.randint(0, len(extra))
    columns = [ids(random, len(paths)), *extra[:cut], *zip(*paths, strict=True), *extra[cut:]]
    return columns, Counter(pair for path in paths for pair in pairwise(path))


def make_paths(random):
    states, counts = random.choice(STATES), Counter()
    paths = list({tuple(walk(random, states, random.randint(1, 4))): 0 for _ in range(20)})
    won = [random.randrange(1, 30) for _ in paths]
    lost = [random.randrange(20, 300) for _ in paths]
    for path, wins, losses in zip(paths, won, lost, strict=True):
        for pair in pairwise(path):
            counts[pair] += wins + losses
        counts[path[-1], "(rarer end)"] += wins
        counts[path[-1], "(commoner end)"] += losses
    cells = [" > ".join(path) for path in paths]
    columns = random.choice(
        [
            [cells, won, lost],
            [cells, won, [a + b for a, b in zip(won, lost, strict=True)]],
            [cells * 2, ["1"] * len(won) + ["0"] * len(won), won + lost],
            [cells * 2, ["kept"] * len(won) + ["gone"] * len(won), won + lost],
        ]
    )
    columns += decoys(random, len(columns[0]))
    random.shuffle(columns)
    return columns, counts


def disguised(random, columns):
    """The columns under headers that say nothing, with the rows shuffled."""
    words = [
        "".join(random.choices("bdgklmpvz", k=3)) + "aeiou"[at % 5] for at in range(len(columns))
    ]
    names = random.choice([words, words, [f"col{at + 1}" for at in range(len(columns))]])
    rows = [",".join(map(str, row)) for row in zip(*columns, strict=True)]
    random.shuffle(rows)
    return "\n".join([",".join(names), *rows, ""])


def counts_of(data):
    """The transitions, with two outcomes named by how often they happen."""
    counts = weighted(data)
    ends = sorted(data.outcomes, key=lambda end: sum(n for (_, b), n in counts.items() if b == end))
    names = dict(zip(ends, ["(rarer end)", "(commoner end)"], strict=False))
    return {(a, names.get(b, b)): count for (a, b), count in counts.items()}


@pytest.mark.parametrize("seed", range(15))
@pytest.mark.parametrize("make", [make_log, make_panel, make_paths])
def test_the_right_counts_are_at_most_three_answers_away(make, seed):
    """A reading with no question is the only one on offer, so it must be right."""
    random = Random(seed)
    columns, expected = make(random)
    text = disguised(random, columns)
    assert any(counts_of(data) == expected for data in answers(text)), text


@pytest.mark.parametrize("seed", range(10))
def test_plain_headers_need_no_question_whatever_the_decoys(seed):
    random = Random(seed)
    paths = {subject: walk(random, STATES[0], 8) for subject in ids(random, 12)}
    rows = [(who, step, state) for who, path in paths.items() for step, state in enumerate(path)]
    head, rest = disguised(random, [*zip(*rows, strict=True), *decoys(random, len(rows))]).split(
        "\n", 1
    )
    text = ",".join(["id", "time", "state", *head.split(",")[3:]]) + "\n" + rest
    assert weighted(read(text)) == Counter(p for path in paths.values() for p in pairwise(path))
