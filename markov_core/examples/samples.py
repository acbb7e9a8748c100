"""Small files of sequences, one in each common layout. All are simulated, from the chains below."""

import datetime
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from random import Random

from markov_core.caching import cached_property
from markov_core.files.choices import Choices
from markov_core.files.source import Source

Odds = Mapping[str, Mapping[str, float]]
_NEW_YEAR = datetime.datetime(2024, 1, 1)


@dataclass(frozen=True)
class Sample:
    file: str
    lines: Callable[[Random], Iterator[str]]
    choices: Choices = field(default_factory=Choices)
    """What the file cannot say for itself."""

    @cached_property
    def source(self) -> Source:
        return Source.pasted("".join(f"{line}\n" for line in self.lines(Random(1))), self.file)


def _walk(odds: Odds, state: str, random: Random) -> Iterator[str]:
    """The states after `state`, until one that has no odds."""
    while state in odds:
        [state] = random.choices(list(odds[state]), list(odds[state].values()))
        yield state


def _shop(random: Random) -> Iterator[str]:
    """Visitors on phones give up more often at the basket."""
    events = []
    for visitor in range(1001, 1801):
        device = "phone" if random.random() < 0.55 else "computer"
        odds = {
            "arrival": {"home": 6, "search": 1, "product": 3},
            "home": {"search": 50, "product": 30, "left": 20},
            "search": {"search": 20, "product": 65, "left": 15},
            "product": {"search": 25, "product": 20, "basket": 35, "left": 20},
            "basket": {"product": 20, "bought": 55, "left": 45 if device == "phone" else 12},
        }
        time = _NEW_YEAR + datetime.timedelta(hours=8 + 12 * random.random())
        for page in _walk(odds, "arrival", random):
            time += datetime.timedelta(seconds=5 + random.expovariate(1 / 60))
            events.append(f"{time:%Y-%m-%d %H:%M:%S},{visitor},{device},{page}")
    yield "time,visitor,device,page"
    yield from sorted(events)


def _weather(random: Random) -> Iterator[str]:
    """The observer was away for a week."""
    odds = {
        "sun": {"sun": 65, "cloud": 28, "rain": 7},
        "cloud": {"sun": 25, "cloud": 45, "rain": 30},
        "rain": {"sun": 12, "cloud": 36, "rain": 52},
    }
    yield "date,weather,rain_mm"
    for day, weather in enumerate(islice(_walk(odds, "sun", random), 731)):
        rain = 0.2 + random.expovariate(1 / 5) if weather == "rain" else 0
        if not 200 <= day < 207:
            yield f"{_NEW_YEAR + datetime.timedelta(day):%Y-%m-%d},{weather},{rain:.1f}"


def _ratings(random: Random) -> Iterator[str]:
    odds = {
        "founding": {"A": 35, "B": 45, "C": 20},
        "A": {"A": 90, "B": 9, "C": 1},
        "B": {"A": 6, "B": 82, "C": 10, "default": 2},
        "C": {"B": 15, "C": 68, "default": 17},
    }
    years = [str(year) for year in range(2016, 2025)]
    yield ",".join(["firm", "sector", *years])
    for firm in range(1, 301):
        ratings = [*islice(_walk(odds, "founding", random), len(years)), *[""] * len(years)]
        sector = random.choice(["energy", "retail", "transport"])
        yield ",".join([f"F{firm:03}", sector, *ratings[: len(years)]])


def _marketing(random: Random) -> Iterator[str]:
    odds = {
        "start": {"search": 40, "social": 45, "email": 15},
        "search": {"social": 10, "email": 15, "won": 20, "lost": 55},
        "social": {"search": 25, "email": 10, "won": 4, "lost": 61},
        "email": {"search": 15, "won": 30, "lost": 55},
    }
    journeys = [list(_walk(odds, "start", random)) for _ in range(5_000)]
    endings = Counter((" > ".join(journey[:-1]), journey[-1]) for journey in journeys)
    yield "path,won,lost"
    for path in dict.fromkeys(path for (path, _), _ in endings.most_common()):
        yield f"{path},{endings[path, 'won']},{endings[path, 'lost']}"


def _tosses(random: Random) -> Iterator[str]:
    """A second-order chain: after two alike, a third is unlikely."""
    odds = {
        "HH": {"HH": 1, "HT": 3},
        "HT": {"TH": 1, "TT": 1},
        "TH": {"HH": 1, "HT": 1},
        "TT": {"TH": 3, "TT": 1},
    }
    yield "".join(pair[1] for pair in islice(_walk(odds, "HT", random), 600))


def _prices(random: Random) -> Iterator[str]:
    """A random walk, so one day's change says nothing about the next."""
    price = 100.0
    yield "date,close"
    for date in (_NEW_YEAR + datetime.timedelta(day) for day in range(731)):
        if date.weekday() < 5:
            price *= random.lognormvariate(0, 0.012)
            yield f"{date:%Y-%m-%d},{price:.3f}"


def _brands(random: Random) -> Iterator[str]:
    odds = {
        "cola": {"cola": 80, "lemonade": 8, "water": 12},
        "lemonade": {"cola": 20, "lemonade": 62, "water": 18},
        "water": {"cola": 6, "lemonade": 6, "water": 88},
    }
    yield "from,to,count"
    for drink in odds:
        following = Counter(next(_walk(odds, drink, random)) for _ in range(400))
        yield from (f"{drink},{after},{following[after]}" for after in odds)


def _clinic(random: Random) -> Iterator[str]:
    """Check-ups at uneven times, and the exact time of a death. The drug slows the illness."""
    yield "patient,arm,years,state"
    for patient in range(1, 401):
        arm, end = random.choice(["drug", "placebo"]), random.uniform(4, 12)
        rates = {
            "well": {"ill": 0.12 if arm == "drug" else 0.25, "dead": 0.02},
            "ill": {"well": 0.3, "dead": 0.25},
        }
        state, now, visit = "well", 0.0, 0.0
        while state in rates and now < end:
            now += random.expovariate(sum(rates[state].values()))
            while visit < min(now, end):
                yield f"P{patient:03},{arm},{visit:.4f},{state}"
                visit += random.uniform(0.4, 1.8)
            state = next(_walk(rates, state, random)) if now < end else state
        yield f"P{patient:03},{arm},{min(now, end):.4f},{state}"


SAMPLES = {
    "Shop visits (simulated)": Sample("shop-visits.csv", _shop),
    "Daily weather (simulated)": Sample("weather.csv", _weather),
    "Credit ratings (simulated)": Sample("ratings.csv", _ratings),
    "Clinic visits (simulated)": Sample("clinic.csv", _clinic),
    "Marketing paths (simulated)": Sample("paths.csv", _marketing),
    "Faked coin tosses (simulated)": Sample("tosses.txt", _tosses),
    "Share price (simulated)": Sample("prices.csv", _prices, Choices(bins="change")),
    "Drink switching (simulated)": Sample("switching.csv", _brands),
}
"""By title."""
