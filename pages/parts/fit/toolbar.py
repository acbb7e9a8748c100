"""How to estimate, and what to do with the result."""

from functools import partial

import streamlit as st

from markov_core.document.chain_model import ChainModel
from markov_core.estimation.counting import MAX_ORDER
from markov_core.estimation.fitting import Fit, fit
from markov_core.estimation.sequences import Sequences
from markov_core.files.export.fit_file import counts_csv, intervals_csv, probabilities_csv
from markov_core.views.host import remember
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import note, opened, say
from pages.parts.widgets.download import download

_PSEUDOCOUNTS = ("0", "0.1", "0.5", "1")
_MOST_SWITCHED = 200


def fitted(data: Sequences) -> Fit:
    """The estimating controls and their fit. The file is not read again for them."""
    order = st.selectbox(
        "Order: how many past states the next one depends on",
        range(1, MAX_ORDER + 1),
        format_func="Order {}".format,
        key="fit_order",
        label_visibility="collapsed",
        width=115,
        persist_state="session",
    )
    pseudocount = st.selectbox(
        "Pseudocount: added to every possible transition. Type any number",
        _PSEUDOCOUNTS,
        format_func="Pseudocount {}".format,
        accept_new_options=True,
        key="fit_pseudocount",
        label_visibility="collapsed",
        width=165,
        persist_state="session",
    )
    options = (order, pseudocount, _choices(data).get("absorbing"))
    return remember("fit result", (data, options), lambda: fit(data, *options))


def _choices(data: Sequences) -> dict[str, list[str]]:
    """What the visitor chose for these data only."""
    return remember("fit choices", data, dict)


def no_exit_menu(result: Fit) -> None:
    """Switch each state with no exit between absorbing and falling back."""
    states = [state for state in result.no_exit if state not in result.data.outcomes]
    if not states or workspace().presenting:
        return
    if not (menu := opened(f"No exit ({len(states):,})", "fit_no_exit")):
        return
    listed, choices = states[:_MOST_SWITCHED], _choices(result.data)

    def keep() -> None:
        unlisted = [state for state in result.absorbing if state not in listed]
        choices["absorbing"] = [*st.session_state["fit_absorbing"], *unlisted]

    st.session_state["fit_absorbing"] = [state for state in result.absorbing if state in listed]
    with menu, st.container(width=400):
        say("Nothing else ever follows these states. Which of them are real ends?")
        st.multiselect("Absorbing", listed, key="fit_absorbing", on_change=keep, placeholder="None")
        note(
            "An absorbing state is never left, and takes the whole long run. At any other, the "
            "data merely ran out, and its row falls back on the lower order."
        )
        if len(states) > len(listed):
            note("The list has the first {} of them.", len(listed))
        st.button("Let the data decide", on_click=choices.clear, disabled=not choices)


def download_menu(result: Fit) -> None:
    if workspace().presenting:
        return
    if menu := opened("Download", "fit_download"):
        with menu:
            download("Probabilities", "probabilities.csv", partial(probabilities_csv, result))
            download("Counts", "counts.csv", partial(counts_csv, result))
            download("Intervals", "intervals.csv", partial(intervals_csv, result))


def send_button(result: Fit, title: str) -> None:
    """One click makes this the chain on every page; then it leads on to Analyse."""
    work = workspace()
    if work.chain is not result.chain:
        name = f"Fitted to {title}" + f", order {result.order}" * (result.order > 1)
        st.button(
            "Use this chain",
            key="fit_send",
            on_click=partial(_send, result, name),
            type="primary",
            help="On Build, Converge, Analyse and Walk. You can undo it there.",
        )
    elif st.button("In use: analyse it", key="fit_analyse", icon=":material/check:"):
        st.switch_page("pages/analyse.py")


def _send(result: Fit, title: str) -> None:
    workspace().load(ChainModel.of(result.chain, title, result.usual_start))
    st.toast("This chain is now on every page.")
