"""The whole report of a fit: its findings in brief, and then the answers behind them."""

from collections.abc import Iterator
from dataclasses import replace

from markov_core.errors import MarkovError
from markov_core.estimation.clusters import FEW_SUBJECTS
from markov_core.views.answer import Answer
from markov_core.views.blocks import Blocks, Columns, Table
from markov_core.views.fit.answers import answer, offered
from markov_core.views.fit.journeys import ends_of
from markov_core.views.fit.outlook import is_under_way
from markov_core.views.fit.settings import FitView, ViewName
from markov_core.views.fit.study import Study
from markov_core.views.host import progress
from markov_core.views.player import flow_player
from markov_core.views.report import report_html, section
from markov_core.views.sentences import Sentence, Text

_MOST_ATTRIBUTES = 4
_MOST_COMPARED = 3
_MOST_OPEN_ROWS = 20
_PLAYED_STEPS = 30
_NOT_IN_BRIEF = ("strips", "paths", "flows", "chain", "counts", "intervals")


def fit_report(study: Study, view: FitView | None = None) -> str:
    """One self-contained HTML file. The views are as `view` has set them."""
    study.fit.check_decided()
    planned = list(_contents(study, view or FitView()))
    noise = ["shares"] * bool(study.fit.first_seen.sum() < FEW_SUBJECTS)
    answers: dict[str, Answer] = {}
    brief: list[Text] = []
    with progress("Writing the report") as report:
        for done, (heading, settings) in enumerate(planned):
            report(done / len(planned))
            try:
                answers[heading] = found = answer(study, settings)
            except MarkovError as error:
                # Parts with nothing to compare are passed over, since nobody asked for them.
                if settings.view not in ("groups", "periods"):
                    answers[heading] = study.answer(Sentence("This is left out. {}", error))
                continue
            if settings.view not in (*_NOT_IN_BRIEF, *noise):
                brief.append(Text("**{}.** {}", heading, found.sentence))
    read = study.fit.data.description
    opening = Sentence("{}.", read) if read else answers["The fitted chain"].sentence
    sections = [section("In brief", study.answer(opening, below=[*brief, *study.notes]))]
    sections += [
        section(heading, _on_paper(found, study.notes), study.model)
        for heading, found in answers.items()
    ]
    sections.append(section("The chain in motion", _played(study), study.model))
    return report_html(", ".join([f"Findings from {study.title}", *study.parts]), sections)


def _on_paper(found: Answer, said: Blocks) -> Answer:
    """With each picture at full width, long tables folded away, and nothing `said` again."""

    def stacked(blocks: Blocks) -> Blocks:
        parts = (block.parts if isinstance(block, Columns) else [[block]] for block in blocks)
        return [block for columns in parts for column in columns for block in column]

    picture = stacked(found.picture)
    tables = [block for block in (*picture, *found.beside) if isinstance(block, Table)]
    long = [table for table in tables if len(table.frame) > _MOST_OPEN_ROWS]
    working, old = found.working, set(map(str, said))
    return replace(
        found,
        picture=[block for block in picture if block not in tables],
        beside=[table for table in tables if table not in long],
        below=[block for block in found.below if isinstance(block, Text) and str(block) not in old],
        working=(lambda: [*long, *(working() if working else ())]) if long else working,
    )


def _contents(study: Study, view: FitView) -> Iterator[tuple[str, FitView]]:
    """A manager's questions first, and then the model behind the answers."""
    result, suited = study.fit, offered(study)
    many = result.first_seen.sum() >= FEW_SUBJECTS and not result.data.pairs
    # The tests need whole counts.
    testable = not (result.counted.totals % 1).any()
    # Where every sequence must come to one and the same end, there is no conversion to speak of.
    journeys = ends_of(result) and (len(result.absorbing) > 1 or result.data.outcomes)
    chosen = [by for by in study.attributes if by == view.by]
    significant = [*chosen, *(study.significant_attributes if testable else ())]
    shared = [by for by in study.attributes if len(study.groups(by)) < len(result.data)]
    attributes = list(dict.fromkeys([*significant, *shared]))[:_MOST_ATTRIBUTES]
    compared = [by for by in attributes if by in significant or len(attributes) == 1]
    changes = testable and result.data.times is not None and result.check_time().test.rejects
    contents: list[tuple[str, ViewName, object, str | None]] = [
        ("The funnel", "funnel", journeys, None),
        *((f"Conversion by {by}", "conversion", journeys, by) for by in attributes),
        ("Attribution", "attribution", journeys, None),
        ("Shares over time", "shares", True, None),
        ("Forecast", "forecast", is_under_way(result), None),
        ("The long run", "long_run", not journeys or len(result.absorbing) > 2, None),
        ("The sequences", "strips", True, None),
        ("Common paths", "paths", many, None),
        ("First steps", "flows", many, None),
        ("The fitted chain", "chain", True, None),
        ("Its counts", "counts", True, None),
        ("How sure the probabilities are", "intervals", True, None),
        ("Which groups differ", "attributes", testable, None),
        *((f"Two groups by {by}", "groups", True, by) for by in compared[:_MOST_COMPARED]),
        ("Early and late", "periods", changes, None),
        ("Checks of the model", "checks", True, next(iter(attributes), None)),
    ]
    for heading, name, wanted, by in contents:
        if wanted and name in suited:
            yield heading, replace(view, view=name, by=by or view.by)


def _played(study: Study) -> Answer:
    chain, start = study.fit.chain, study.fit.start
    history = chain.history(start, _PLAYED_STEPS).to_numpy(float)
    return study.answer(
        Sentence("Press play to watch the sequences spread from where they start."),
        picture=[flow_player(chain, history)],
    )
