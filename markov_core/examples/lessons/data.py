"""The lessons that start from observations."""

import plotly.graph_objects as go

from markov_core.chain.markov_chain import MarkovChain
from markov_core.estimation.fitting import Fit, fit
from markov_core.examples.gallery import example
from markov_core.examples.hidden import hidden_samples
from markov_core.examples.lessons.lesson import Control, Lesson, View
from markov_core.examples.texts import RHYME
from markov_core.plots.diagram.figure import diagram
from markov_core.plots.lessons import HEIGHT, bars, intervals
from markov_core.plots.style import ACCENT, NEUTRAL, state_colour
from markov_core.probabilities import format_number as number
from markov_core.probabilities import format_percent as percent
from markov_core.text.ngram_model import fit_text

_DAYS = (25, 100, 400, 1_600, 6_400)


def weather_record(days: int) -> list[str]:
    """Simulated. A longer record begins with each shorter one."""
    return list(example("Weather").walk(days - 1, seed=1))


def _counted_diagram(result: Fit, source: MarkovChain) -> go.Figure:
    """Each arrow bears its count over its row's total, and each state its colour in `source`."""
    totals, states = result.counts().sum(axis=1), result.states
    labels = {(a, b): f"{result.count(a, b)}/{totals[a]}" for a in states for b in states}
    colours = [state_colour(at) for at in source.positions_of(states)]
    return diagram(result.chain, height=HEIGHT, colours=colours, edge_labels=labels)


def from_data() -> Lesson:
    weather = example("Weather")
    record = weather_record(_DAYS[-1])
    fits = {days: fit(record[:days]) for days in _DAYS}
    limits = {days: result.interval("rain", "rain") for days, result in fits.items()}
    wide, narrow = (limits[days][1] - limits[days][0] for days in (400, 1_600))
    shares = {days: result.chain.distribution("rain", 1)["rain"] for days, result in fits.items()}
    truth = weather.matrix[0, 0]

    def view(days: int, revealed: bool) -> View:
        result = fits[days]
        again, rainy = result.count("rain", "rain"), result.counts().loc["rain"].sum()
        caption = (
            f"Simulated: of {rainy:,} steps from rain, {again:,} led to rain. "
            f"The estimate is {again:,}/{rainy:,} = **{number(shares[days], 3)}**"
        )
        if not revealed:
            return View(_counted_diagram(result, weather), caption + ".")
        names = [f"{size:,}" for size in _DAYS]
        figure = intervals(
            names,
            [(shares[size], *limits[size]) for size in _DAYS],
            [ACCENT if size == days else NEUTRAL for size in _DAYS],
            "Days recorded",
            "Rain after rain",
            truth,
        )
        low, high = (number(limit, 3) for limit in limits[days])
        return View(figure, f"{caption}, from {low} to {high}. The dashed line marks the truth.")

    return Lesson(
        (
            f"Here is a simulated weather record: {', '.join(record[:7])}, … To **fit** a chain, "
            "count each pair of consecutive days and divide each row of counts by its total. "
            "Those are the probabilities that make the record most likely.",
            "Walking the fitted chain leads back to data: new records with the same habits. "
            "But a fit is only an estimate, and a **95% interval** shows how far off each "
            "probability may be.",
        ),
        "The record grows from 400 days to 1,600. "
        "How wide does the interval for rain after rain become?",
        ("About as wide as before", "About half as wide", "About a quarter as wide"),
        1,
        f"Its width goes from {number(wide, 2)} to {number(narrow, 2)}. Errors shrink with the "
        "square root of the count, so twice the precision costs four times the data. What counts "
        "is the visits to that row's state: a rare state stays uncertain for longer.",
        Control("Days recorded", _DAYS, 100, "{:,}".format),
        view,
    )


def ngrams() -> Lesson:
    plain = fit_text(RHYME.text, n=2, sentences="plain")
    smooth = fit_text(RHYME.text, n=2, sentences="plain", smoothing="pseudocount")
    size = len(smooth.distribution("a"))
    kept = sum(smooth.probability(word, after="a") for word in ("wall", "great"))

    def view(context: str, revealed: bool) -> View:
        seen = [str(word) for word, chance in plain.distribution(context).items() if chance]
        series = {}
        for name, model, colour in (("counted", plain, NEUTRAL), ("smoothed", smooth, ACCENT)):
            chances = model.distribution(context)
            if revealed or model is plain:
                series[name] = ([*chances[seen], chances.drop(seen).sum()], colour)
        counts = ", ".join(f"“{word}” {plain.count([context, word])}" for word in seen)
        return View(
            bars([*seen, "all other words"], series, "Next word", "Probability"),
            f"Counts after “{context}”: {counts}.",
        )

    return Lesson(
        (
            "An **n-gram model** is a chain whose state is the last n − 1 words. This one, with "
            "n = 2, has read only Humpty Dumpty. After “a” it saw “wall” once and “great” once, "
            "so it gives each one half.",
            "It calls “a fall” impossible, and so any sentence with that pair. **Smoothing** "
            "keeps some probability for the unseen. The simplest way adds 1 to the count of "
            f"every possible next word: here {size}, the rhyme's {len(plain.vocabulary)} and one "
            "for any unknown word.",
        ),
        "After adding 1 to every count, what is the chance that “a” is followed by either "
        "“wall” or “great”?",
        ("Still 100%", "About 90%", "About 50%", "Under 20%"),
        3,
        f"Each now has (1 + 1) / (2 + {size}), so together they have {percent(kept)}. The {size} "
        "added counts swamp the 2 real ones, and a real vocabulary is thousands of words. Better "
        "methods, such as Kneser-Ney, take a little from each count and share it out using "
        "shorter contexts.",
        Control("The last word", ("a", "humpty", "dumpty", "the", "all"), "a"),
        view,
    )


def hidden_states() -> Lesson:
    _, model, observed = hidden_samples()["Umbrella"]
    at_the_time = model.filter(observed)["rain"].tolist()
    hindsight = model.smooth(observed)["rain"].tolist()
    wet, dry = model.emission[:, 0]

    def view(days: int, revealed: bool) -> View:
        series = {"on the day (filtered)": (at_the_time[:days], NEUTRAL)}
        smoothed = model.smooth(observed[:days])["rain"].tolist()
        later = revealed and days > 3
        day = 3 if later else days
        if revealed:
            series[f"looking back from day {days} (smoothed)"] = (smoothed, ACCENT)
        names = [f"{at}: {symbol}" for at, symbol in enumerate(observed, 1)]
        return View(
            bars(names, series, "Day, and what the guard saw", "Chance of rain"),
            f"On day {day} the guard puts the chance of rain at **{percent(at_the_time[day - 1])}**"
            + (f"; looking back from day {days}, **{percent(smoothed[2])}**." if later else "."),
        )

    return Lesson(
        (
            "A guard underground never sees the weather, which stays the same from one day to the "
            f"next {percent(model.transition[0, 0])} of the time. The boss brings an umbrella on "
            f"{percent(wet)} of rainy days and {percent(dry)} of dry ones. This is a **hidden "
            "Markov model**: the states are unseen, and each gives off a clue.",
            "Each day the guard takes one step of the chain, weighs each state by how well it "
            "explains the clue, and rescales to 1. That is **filtering**.",
        ),
        f"On day 3 there is no umbrella, and the guard puts rain at {percent(at_the_time[2])}. "
        "Days 4 and 5 both bring umbrellas. What is now the chance that it rained on day 3?",
        ("Lower", "The same: later days cannot bear on it", "Higher"),
        2,
        f"It rises to {percent(hindsight[2])}. The later umbrellas suggest rain on day 4, and rain "
        "on day 4 is likelier after rain on day 3. Using the whole record is called "
        "**smoothing** (no relation to the n-gram kind). Move the slider to watch hindsight work.",
        Control("Days seen", range(1, len(observed) + 1), len(observed)),
        view,
    )
