"""Is a Markov chain the right model?"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from markov_core.document.chain_model import ChainModel
from markov_core.errors import MarkovError, counted, listing, quoted
from markov_core.estimation.checks.homogeneity import SHOWN_GROUPS
from markov_core.estimation.checks.verdicts import SHOWN_TRANSITIONS, Check
from markov_core.estimation.clusters import FEW_SUBJECTS
from markov_core.estimation.fitting import Fit
from markov_core.plots import fit as figures
from markov_core.plots.fit.rows import colours
from markov_core.views.answer import Answer
from markov_core.views.blocks import Columns, Figure, Table
from markov_core.views.fit.settings import FitView
from markov_core.views.fit.study import HEIGHT, Study, known
from markov_core.views.host import progress
from markov_core.views.sentences import Heading, Note, Sentence, Text

TIME, SUBJECTS, GROUPS = "Changes over time", "Subjects differ", "Groups differ"
"""Named numbers, 1 or 0, by which the page offers a next step."""
_NUMBERS = {"check_time": TIME, "check_subjects": SUBJECTS, "check_groups": GROUPS}


class _Doubt(NamedTuple):
    """What one check asks, and what its rejection means."""

    question: str
    finding: str
    check: Callable[[], Check]
    number: str = ""


def has_subjects(result: Fit) -> bool:
    return len(result.data) > 1 and not result.data.pairs


def summary(study: Study, view: FitView) -> Answer:
    result = study.fit
    along = "along a sequence" if result.data.times is None else "over time"
    doubts = [
        _Doubt(f"Does it change {along}?", f"changes {along}", result.check_time, TIME),
        _Doubt("Are spells too long or short?", "has spells that do not fit", result.check_spells),
    ]
    if has_subjects(result):
        differs = "differs between subjects"
        doubts.append(_Doubt("Do subjects differ?", differs, result.check_subjects, SUBJECTS))
    if study.attributes:
        by = study.attribute(view.by)
        check = partial(result.check_groups, by)
        doubts.append(_Doubt(f"Do groups by {by} differ?", f"differs by {by}", check, GROUPS))
    orders, found = result.check_order(), {}
    with progress("Checking") as report:
        for at, doubt in enumerate(doubts):
            report(at / len(doubts))
            found[doubt] = doubt.check()
    findings = ["has a longer memory"] * (orders.by_bic > result.order)
    findings += [doubt.finding for doubt in doubts if found[doubt].test.rejects]
    said = "**No check speaks against** one chain of order {}."
    if findings:
        said = "One chain of order {} is **only an approximation**: the process {}."
    elif all(each.test.thin for each in found.values()):
        said = "The data are **too few to tell** whether one chain of order {} fits."
    verdicts = {"Is there memory?": result.check_independence(), "How far back?": orders}
    verdicts |= {doubt.question: found[doubt] for doubt in doubts}
    entries = [[Heading("{}", question), Text("{}", each)] for question, each in verdicts.items()]
    numbers = {doubt.number: float(found[doubt].test.rejects) for doubt in doubts if doubt.number}
    return study.answer(
        Sentence(said, result.order, listing(findings, spell=str)),
        *(f"print(result.check_{name}())" for name in ("independence", "order", "time", "spells")),
        numbers={"Order by BIC": orders.by_bic} | numbers,
        picture=[
            Columns([[block for entry in entries[side::2] for block in entry] for side in (0, 1)])
        ],
    )


def _answer(study: Study, check: Check, call: str, figure: Figure, about: str) -> Answer:
    test = check.test
    small = " The p-value allows for small counts." * (test.adjusted and not test.subjects)
    unit = " The test takes the subject as its unit, not the step." * bool(test.subjects)
    return study.answer(
        Sentence("**{}**{}", check.verdict, str(check).removeprefix(check.verdict)),
        f"print(result.{call})",
        numbers={"p": test.p, _NUMBERS.get(call.partition("(")[0], "Rejects"): float(test.rejects)},
        picture=[figure],
        below=[Note("{}{}{}", about, small, unit)],
    )


def _compared(study: Study, check: Check, call: str, about: str = "") -> Answer:
    dots = Figure(partial(figures.comparison, check), "Probabilities side by side", HEIGHT)
    shown = f"The figure has up to {SHOWN_TRANSITIONS} transitions, those that differ most."
    return _answer(study, check, call, dots, f"{about} {shown}".strip())


def memory(study: Study, _: FitView) -> Answer:
    return _compared(study, study.fit.check_independence(), "check_independence()")


def time(study: Study, _: FitView) -> Answer:
    result = study.fit
    whose = "The steps" if result.clustered else "The steps out of a state"
    if result.clustered and result.clusters.count < FEW_SUBJECTS:
        whose = "Each subject's steps out of a state"
    clock = "place in the sequence" if result.data.times is None else "time"
    about = f"{whose} are split at their median {clock}."
    return _compared(study, result.check_time(), "check_time()", about)


def order(study: Study, _: FitView) -> Answer:
    orders = study.fit.check_order()
    lines = Figure(partial(figures.order_criteria, orders), "AIC and BIC by order", HEIGHT)
    scores = orders.table.round({"log-likelihood": 1, "AIC": 1, "BIC": 1, "G": 2})
    scores["p"] = scores["p"].map(lambda p: float(f"{p:.3g}"))
    note = Note(
        "Every order predicts the same {}. G tests an order against the one below; order 0 has no "
        "memory. BIC is the more cautious.{}",
        counted(orders.observations, "observation"),
        f" From order {orders.thin_from} the counts are thin." * bool(orders.thin_from),
    )
    table = Table(lambda: scores, "Scores and tests by order", "Order", 10)
    return study.answer(
        Sentence("**{}.**", orders.verdict),
        "print(result.check_order().table)",
        numbers={"Order by BIC": orders.by_bic, "Order by AIC": orders.by_aic},
        picture=[Columns([[lines], [table, note]], (2, 3))],
    )


def spells(study: Study, view: FitView) -> Answer:
    result, chosen = study.fit, known(view.spells_of, study.fit.next_states)
    check = result.check_spells(chosen)
    state = chosen or (check.table["state"].iloc[0] if len(check.table) else result.next_states[0])
    bars = partial(figures.spell_lengths, check, colour=colours(result, [state])[0])
    about = (
        f"{counted(check.table['spells'].sum(), 'spell')} of {quoted(state)} ended in the data; "
        "one cut short counts for as long as it was seen. The test covers all states."
    )
    figure = Figure(bars, "Observed and predicted lengths of spells", HEIGHT)
    return _answer(study, check, f"check_spells({state!r})", figure, about)


def subjects(study: Study, _: FitView) -> Answer:
    check = study.fit.check_subjects()
    dots = Figure(partial(figures.subject_spread, check), "Each subject's own share", HEIGHT)
    about = (
        "The test asks whether a subject's earlier steps out of a state foretell its next one, "
        "which a longer memory would also bring about. The figure has the move that varies most."
    )
    return _answer(study, check, "check_subjects()", dots, about)


def groups(study: Study, view: FitView) -> Answer:
    by = study.attribute(view.by)
    names = study.groups(by)
    among = [name for name in view.among if name in names]
    if len(among) == 1:
        raise MarkovError("Choose another group to compare it with.")
    many = f"The test covers all groups; the {SHOWN_GROUPS} largest are drawn."
    check = study.fit.check_groups(by, among or None)
    call = f"check_groups({by!r}, {among or None!r})"
    return _compared(study, check, call, many * (len(among or names) > SHOWN_GROUPS))


def against(study: Study, model: ChainModel) -> Answer:
    """The data against the present chain, which the Python calls `chain`."""
    if model.chain is study.fit.chain:
        raise MarkovError("The chain on Build is this very fit. Edit it there, or fit other data.")
    try:
        check = study.fit.check_against(model.discrete)
    except MarkovError as error:
        raise MarkovError(
            f"Build has {quoted(model.title)}. {error} Or use this chain, and change its numbers "
            "on Build to those that you expect."
        ) from None
    about = f"The chain is {quoted(model.title)}, taken as known in advance."
    return replace(_compared(study, check, "check_against(chain)", about), model=model)
