"""What is it worth?"""

import pandas as pd
import streamlit as st

from markov_core.chain.markov_chain import MarkovChain
from markov_core.errors import counted
from markov_core.plots.analysis import state_bars
from markov_core.views.host import remember
from pages.parts.analyse.answers import (
    beside,
    equations,
    exactly,
    number,
    offer_calls,
    picture_height,
    show_table,
    start_words,
    tools,
    weighted_sum,
)
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import answer, chart, heading, note, reporting
from pages.parts.widgets.form import MOST_LISTED_STATES
from pages.parts.widgets.start import start_control

MAX_HORIZON = 10**9


def typed_rewards(chain: MarkovChain) -> dict[str, str]:
    """What the visitor typed for this chain's states; at first, the first state pays 1."""
    typed = st.session_state.get("analyse rewards", {})
    known = {state: text for state, text in typed.items() if state in chain.positions}
    return known or {chain.states[0]: "1"}


def show(chain: MarkovChain) -> None:
    sentence = st.container(gap="xsmall", key="worth")
    picture, figures = st.columns([6, 5], gap="medium")
    with figures:
        start_control()
        start = workspace().model.start
        horizon, discount = _terms()
        rewards = _reward_editor(chain)
    inputs = (rewards, horizon, discount)
    offer_calls(
        f"expected_rewards({rewards!r}, {horizon}, {discount!r})",
        f"long_run_reward({rewards!r}, start)",
    )
    values = None
    with sentence, reporting():
        total = st.container()
        _per_step(chain, rewards, start)
        values = remember("analyse value", (chain, inputs), lambda: chain.expected_rewards(*inputs))
    if values is None:
        return
    with total:
        answer(
            "From {} it can expect to collect **{}** {}, {}.",
            start_words(),
            number(chain.start_vector(start) @ values.to_numpy()),
            "in all" if horizon is None else f"in {counted(horizon, 'step')}",
            "undiscounted" if discount == "1" else f"discounted by a factor of {discount} a step",
        )
    with picture:
        bars = state_bars(chain.states, values.to_numpy(), "Value by start", picture_height())
        chart(bars, "analyse_values", "Bars of the expected total reward from each state")
    with figures:
        wanted = tools("values", values.to_frame())
    if wanted:
        _working(chain, rewards, horizon, discount, values.to_frame("Value"))


def _terms() -> tuple[int | None, str]:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        discount = st.text_input(
            "Discount factor",
            "0.95",
            key="analyse discount",
            persist_state="session",
            help="What a reward one step later is worth. 1 is no discount; 1/1.05 is 5% interest.",
        )
        slot = st.container()
        endless = st.toggle("For ever", key="analyse endless", persist_state="session")
        horizon = slot.number_input(
            "Horizon, in steps",
            1,
            MAX_HORIZON,
            10,
            key="analyse horizon",
            persist_state="session",
            disabled=endless,
        )
    return None if endless else horizon, discount.strip() or "1"


def _reward_editor(chain: MarkovChain) -> dict[str, str]:
    states, rewards = chain.states[:MOST_LISTED_STATES], typed_rewards(chain)
    key = f"analyse reward grid {hash(states)}"

    def store() -> None:
        edits = st.session_state[key]["edited_rows"].items()
        changed = {states[int(row)]: cells["Reward"] or "0" for row, cells in edits}
        st.session_state["analyse rewards"] = (
            st.session_state.get("analyse rewards", {}) | rewards | changed
        )

    st.data_editor(
        pd.DataFrame({"State": states, "Reward": [rewards.get(state, "0") for state in states]}),
        key=key,
        on_change=store,
        hide_index=True,
        disabled=["State"],
        column_config={"Reward": st.column_config.TextColumn("Reward for each step spent there")},
        height="content" if len(states) <= 6 else 260,
        alt="The reward of each state",
    )
    return rewards


def _per_step(chain: MarkovChain, rewards: dict[str, str], start: object) -> None:
    rate, exact = remember(
        "analyse rate",
        (chain, rewards, start),
        lambda: (
            chain.long_run_reward(rewards, start),
            exactly(chain, lambda: chain.long_run_reward(rewards, start, exact=True)),
        ),
    )
    answer("In the long run it earns **{}**{} a step.", number(rate), beside(exact))


def _working(
    chain: MarkovChain,
    rewards: dict[str, str],
    horizon: int | None,
    discount: str,
    values: pd.DataFrame,
) -> None:
    listed, solved = st.columns([6, 5], gap="medium")
    with listed:
        show_table(values, "The expected total reward from each state")
    with solved:
        heading("By the first step")
        later = "v" if horizon is None else "v′"
        lines = (
            f"v({state}) = {rewards.get(state, '0')} + "
            f"{discount} × [{weighted_sum(chain, later, at)}]"
            for at, state in enumerate(chain.states)
        )
        equations(chain, lines)
        note(
            "{}The start pays at once, undiscounted. The long-run rate weights each reward by its "
            "state's long-run share.",
            ""
            if horizon is None
            else "v′ is the value with one step fewer to go, and 0 with none. ",
        )
