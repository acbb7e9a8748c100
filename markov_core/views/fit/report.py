"""The whole report of a fit: its findings in brief, and then the answers behind them."""

from collections.abc import Iterator
from dataclasses import replace

from markov_core.errors import MarkovError
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Table
from markov_core.views.fit.answers import answer, offered
from markov_core.views.fit.journeys import ends_of
from markov_core.views.fit.settings import FitView, ViewName
from markov_core.views.fit.study import Study
from markov_core.views.host import progress
from markov_core.views.player import flow_player
from markov_core.views.report import report_html, section
from markov_core.views.sentences import Sentence, Text

_MOST_ATTRIBUTES = 3
_MOST_OPEN_ROWS = 20
_PLAYED_STEPS = 30
_NOT_IN_BRIEF = ("", "strips", "paths", "flows", "chain", "intervals")


def fit_report(study: Study, view: FitView | None = None) -> str:
    """One self-contained HTML file. The views are as `view` has set them."""
    study.fit.check_decided()
    planned = list(_contents(study, view or FitView()))
    answers: dict[str, tuple[str, Answer]] = {}
    with progress("Writing the report") as report:
        for done, (heading, settings) in enumerate(planned):
            report(done / len(planned))
            try:
                answers[heading] = settings.view, answer(study, settings)
            except MarkovError as error:
                if settings.view in ("groups", "periods"):
                    continue  # These parts have nothing to compare, and nobody asked for them.
                answers[heading] = "", study.answer(Sentence("This is left out. {}", error))
    brief = [
        Text("**{}.** {}", heading, found.sentence)
        for heading, (name, found) in answers.items()
        if name not in _NOT_IN_BRIEF
    ]
    read = study.fit.data.description or answers["The fitted chain"][1].sentence
    opening = Sentence("{}{}", read, "." * isinstance(read, str))
    sections = [section("In brief", study.answer(opening, below=brief))]
    sections += [
        section(heading, _on_paper(found), study.model) for heading, (_, found) in answers.items()
    ]
    sections.append(section("The chain in motion", _played(study), study.model))
    return report_html(", ".join([f"Findings from {study.title}", *study.parts]), sections)


def _on_paper(found: Answer) -> Answer:
    """With each picture at full width, and long tables folded away."""

    def stacked(blocks: Blocks) -> Blocks:
        parts = (block.parts if isinstance(block, Columns) else [[block]] for block in blocks)
        return [block for columns in parts for column in columns for block in column]

    picture = stacked(found.picture)
    tables = [block for block in (*picture, *found.beside) if isinstance(block, Table)]
    long = [table for table in tables if len(table.frame) > _MOST_OPEN_ROWS]
    working = found.working
    return replace(
        found,
        picture=[block for block in picture if block not in tables],
        beside=[table for table in tables if table not in long],
        below=[block for block in found.below if isinstance(block, Text)],
        working=(lambda: [*long, *(working() if working else ())]) if long else working,
    )


def _contents(study: Study, view: FitView) -> Iterator[tuple[str, FitView]]:
    """A manager's questions first, and then the model behind the answers."""
    result, suited = study.fit, offered(study)
    unfinished = result.latest_shares.drop(list(result.absorbing)).any()
    # Where every sequence must come to one and the same end, there is no conversion to speak of.
    journeys = ends_of(result) and (len(result.absorbing) > 1 or result.data.outcomes)
    attributes = sorted(study.attributes, key=lambda name: name != view.by)[:_MOST_ATTRIBUTES]
    contents: list[tuple[str, ViewName, object, str | None]] = [
        ("The funnel", "funnel", journeys, None),
        *((f"Conversion by {by}", "conversion", journeys, by) for by in attributes),
        ("Attribution", "attribution", journeys, None),
        ("Shares over time", "shares", True, None),
        ("Forecast", "forecast", unfinished, None),
        ("The long run", "long_run", not journeys or len(result.absorbing) > 2, None),
        ("The sequences", "strips", True, None),
        ("Common paths", "paths", True, None),
        ("First steps", "flows", True, None),
        ("The fitted chain", "chain", True, None),
        ("How sure the probabilities are", "intervals", True, None),
        *((f"Two groups by {by}", "groups", True, by) for by in attributes[:1]),
        ("Early and late", "periods", result.data.times is not None and _changes(study), None),
        ("Checks of the model", "checks", True, None),
    ]
    for heading, name, wanted, by in contents:
        if wanted and name in suited:
            yield heading, replace(view, view=name, by=by or view.by)


def _changes(study: Study) -> bool:
    return not (study.fit.counted.totals % 1).any() and study.fit.check_time().test.rejects


def _played(study: Study) -> Answer:
    chain, start = study.fit.chain, study.fit.start
    history = chain.history(start, _PLAYED_STEPS).to_numpy(float)
    return study.answer(
        Sentence("Press play to watch the sequences spread from where they start."),
        picture=[flow_player(chain, history)],
    )
