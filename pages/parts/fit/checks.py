"""Is a Markov chain the right model?"""

from collections.abc import Callable
from typing import Any, NamedTuple

import streamlit as st

from markov_core.errors import MarkovError, counted, quoted
from markov_core.estimation.checks.homogeneity import MAX_GROUPS, SHOWN_GROUPS
from markov_core.estimation.checks.order import Orders
from markov_core.estimation.checks.verdicts import SHOWN_TRANSITIONS, Check
from markov_core.estimation.fitting import Fit
from markov_core.labels import labels
from markov_core.plots import fit as figures
from markov_core.views.host import progress, remember
from pages.parts.fit.common import colours, height, pick
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import answer, chart, note, reporting, say, table

_SHOWS_PROGRESS_FROM = 200_000


class Findings(NamedTuple):
    """The checks that need no choice."""

    memory: Check
    orders: Orders
    time: Check
    spells: Check


def checks_view(result: Fit) -> None:
    found = remember("fit findings", result, lambda: _findings(result))
    attributes = len(result.data.groups)
    grouping = f"By {counted(attributes, 'attribute')}" if attributes else "These data have none"
    questions: dict[str, tuple[str, Callable[[], None]]] = {
        "Is there memory?": (_brief(found.memory), lambda: _compared(found.memory)),
        "How far back?": (f"Order {found.orders.by_bic}, by BIC", lambda: _orders(found.orders)),
        "Does it change over time?": (_brief(found.time), lambda: _time(result, found.time)),
        "Are spells too long or short?": (
            _brief(found.spells),
            lambda: _spells(result, found.spells),
        ),
        "Do groups differ?": (grouping, lambda: _groups(result)),
        "Is it the chain on Build?": ("Against a chain of your own", lambda: _against(result)),
    }
    menu, detail = st.columns([1, 3.4])
    question = menu.radio(
        "Question",
        list(questions),
        captions=[caption for caption, _ in questions.values()],
        key="fit_question",
        label_visibility="collapsed",
        persist_state="session",
    )
    with detail, st.container(gap="xsmall"), reporting():
        questions[question][1]()


def _findings(result: Fit) -> Findings:
    jobs: list[Callable[[], Any]] = [
        result.check_independence,
        result.check_order,
        result.check_time,
        result.check_spells,
    ]
    found = []
    with progress("Checking") as report:
        for done, job in enumerate(jobs):
            if len(result.data.codes) >= _SHOWS_PROGRESS_FROM:
                report(done / len(jobs))
            found.append(job())
    return Findings(*found)


def _brief(check: Check) -> str:
    """Our own words only, since captions are Markdown."""
    test = check.test
    if not test.df:
        return "Nothing to test"
    reply = "**Yes**" if test.rejects else "Too thin to tell" if test.thin else "No evidence"
    return f"{reply}, {test.significance}"


def _verdict(check: Check) -> None:
    answer("**{}**{}", check.verdict, str(check).removeprefix(check.verdict))


def _small_print(check: Check, about: str) -> None:
    note("{}{}", about, " The p-value allows for small counts." * check.test.adjusted)


def _compared(check: Check, about: str = "") -> None:
    _verdict(check)
    dots = figures.comparison(check.table, height() - 10)
    chart(dots, "fit_comparison", "Transition probabilities side by side")
    shown = f"The figure has up to {SHOWN_TRANSITIONS} transitions, those that differ most."
    _small_print(check, f"{about} {shown}")


def _time(result: Fit, check: Check) -> None:
    clock = "place in the sequence" if result.data.times is None else "time"
    _compared(check, f"The steps are split at their median {clock}.")


def _orders(orders: Orders) -> None:
    answer("**{}.**", orders.verdict)
    picture, numbers = st.columns([2, 3])
    with picture:
        chart(
            figures.order_criteria(orders.table, height() - 60),
            "fit_orders",
            "AIC and BIC by order",
        )
    with numbers:
        rounded = orders.table.round({"log-likelihood": 1, "AIC": 1, "BIC": 1, "G": 2})
        sizes = {
            name: rounded[name].map("{:,}".format) for name in ("log-likelihood", "AIC", "BIC")
        }
        table(rounded.assign(**sizes), "Scores and tests by order", placeholder="")
        note(
            "Every order predicts the same {}. G tests an order against the one below; order 0 "
            "has no memory. BIC is the more cautious.{}",
            counted(orders.observations, "observation"),
            f" From order {orders.thin_from} the counts are thin." * bool(orders.thin_from),
        )


def _spells(result: Fit, usual: Check) -> None:
    _verdict(usual)
    picture, choice = st.columns([4, 1])
    with choice:
        first = usual.table["state"].iloc[0] if len(usual.table) else result.next_states[0]
        state = pick("Spells of", list(dict.fromkeys([first, *result.next_states])), "fit_spell")
    check = usual
    if state != first:
        check = remember("fit spells", (result, state), lambda: result.check_spells(state))
    with picture:
        bars = figures.spell_shares(
            check.table, colours(result, [state or first])[0], height() - 10
        )
        chart(bars, "fit_spells", "Observed and predicted lengths of spells")
    ended = counted(check.table["spells"].sum(), "spell")
    _small_print(
        usual,
        f"{ended} of {quoted(state)} ended in the data; one cut short counts for as long as it "
        "was seen. The test covers all states.",
    )


def _groups(result: Fit) -> None:
    groups = result.data.groups
    if not groups:
        say(
            "These data have no groups. Upload several files at once, or a file with a column, "
            "such as a region, that stays the same for each subject."
        )
        return
    with st.container(horizontal=True):
        by = pick("Compare by", list(groups), "fit_by", width=220, label_visibility="collapsed")
        names = labels(groups[str(by)].categories[:MAX_GROUPS])
        if not set(st.session_state.get("fit_among", ())) <= set(names):
            del st.session_state["fit_among"]
        among = st.multiselect(
            "Groups",
            names,
            placeholder=f"All {len(names):,} groups",
            key="fit_among",
            label_visibility="collapsed",
            persist_state="session",
        )
    if len(among) == 1:
        say("Choose another group to compare it with.")
        return
    check = remember(
        "fit groups", (result, by, among), lambda: result.check_groups(by, among or None)
    )
    many = len(among or names) > SHOWN_GROUPS
    _compared(check, f"The test covers all of them; the {SHOWN_GROUPS} largest are drawn." * many)


def _against(result: Fit) -> None:
    work = workspace()
    if work.chain is result.chain:
        say("The chain on Build is this very fit. Edit it there, or fit other data here.")
        return
    try:
        check = remember(
            "fit against", (result, work.chain), lambda: result.check_against(work.chain)
        )
    except MarkovError as error:
        say("Build has {}. {}", quoted(work.model.title), error)
        note("Or use this chain, and change its numbers on Build to those that you expect.")
        return
    _compared(check, f"The chain is {quoted(work.model.title)}, taken as known in advance.")
