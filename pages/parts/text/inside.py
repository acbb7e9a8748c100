"""Looking inside the model: what follows a context, the counts, and the chain of contexts."""

import plotly.graph_objects as go
import streamlit as st

from markov_core.document.chain_model import ChainModel
from markov_core.errors import counted, quoted
from markov_core.files.export.spreadsheet import to_csv
from markov_core.plots.text import context_diagram, next_token_bars
from markov_core.probabilities import format_number, format_percent
from markov_core.text.model.context_chain import MAX_CHAIN_STATES, Step
from markov_core.text.model.lookup import not_in_text
from markov_core.text.ngram_model import NgramModel
from markov_core.text.tokens.corpus import START, UNKNOWN
from markov_core.text.tokens.reader import extended
from pages.parts.stage.diagram import page_height
from pages.parts.state.workspace import workspace
from pages.parts.text.state import about, kept, setting
from pages.parts.widgets.display import answer, chart, note, notice, table
from pages.parts.widgets.download import download

MAX_DOWNLOADED_ROWS = 200_000
_GRAMS = ("unigram", "bigram", "trigram", "4-gram", "5-gram", "6-gram")
_SHOWN_TOKENS = 8
_SHOWN_ROWS = 500
_WHOLE_CHAIN_STATES = 24
_NEIGHBOURS = 10
_DIAGRAM_HEIGHT = 430


def show_next_token(model: NgramModel) -> None:
    phrase = _context_control(model)
    context = model.context(phrase)
    found = about(model, "next", context, lambda: model.next_tokens(context, _SHOWN_TOKENS))
    names = [model.corpus.name([token]) for token in found.index]
    seen = found.attrs["total"]
    answer(
        "{} the likeliest token is {}, with probability **{}**.",
        f"After {quoted(model.corpus.name(context))}" if context else "With no context,",
        quoted(names[0]),
        format_number(found["probability"].iloc[0]),
    )

    def go_on() -> None:
        chosen, st.session_state["text_chosen"] = setting("chosen"), None
        st.session_state["text_context"] = extended(setting("context"), chosen, model.corpus)

    st.pills(
        "Go on with",
        [token for token in found.index if token != UNKNOWN],
        format_func=lambda token: f"`` {model.corpus.name([token])} ``",  # Code is not Markdown.
        key="text_chosen",
        on_change=go_on,
    )
    figure = next_token_bars(found.set_axis(names), model.backoff.smoothed, page_height(350))
    chart(figure, "text_next", "Bars of the probability of each next token")
    if seen:
        remedy = "" if model.backoff.smoothed else " Choose a smoothing to see what it changes."
        note("Counted {} in the text.{}", counted(seen, "time"), remedy)
    else:
        _explain_unseen(model, context)


def _context_control(model: NgramModel) -> str:
    with st.container(horizontal=True, vertical_alignment="bottom"):
        phrase = st.text_input("Context", max_chars=2_000, **kept("context"))
        if not model.corpus.reading.plain:
            st.button(
                "Start a sentence", on_click=lambda: st.session_state.update(text_context=START)
            )
    return phrase or ""


def _explain_unseen(model: NgramModel, context: list[str]) -> None:
    unknown = [token for token in context if token not in model.corpus.code_of]
    even = model.smoothing.kind == "pseudocount"
    notice(
        "Nothing follows this context in the text, so {}. {}",
        "all tokens are equally likely" if even else "a shorter one stands in for it",
        not_in_text(unknown[0], model.corpus, model.trie) if unknown else "",
    )


def show_counts(model: NgramModel) -> None:
    search = st.text_input("Search for a word or phrase", max_chars=200, **kept("search")) or ""
    found = about(model, "table", search, lambda: model.counts(search, most=_SHOWN_ROWS))
    matches, gram = found.attrs["matches"], _GRAMS[model.n - 1]
    if search:
        answer("**{}** found with {}.", counted(matches, f"distinct {gram}"), quoted(search))
    else:
        answer("The text has **{}**.", counted(matches, f"distinct {gram}"))
    headings = ["Context", "Next token", "Count", "P(context, next)", "P(next | context)"]
    table(found.set_axis(headings, axis="columns"), f"Counts of {gram}s", index=False, height=385)
    if matches > len(found):
        note("The {} commonest are shown, before smoothing.", len(found))
    if not workspace().presenting:
        part = f"the {MAX_DOWNLOADED_ROWS:,} commonest" if matches > MAX_DOWNLOADED_ROWS else "all"
        download(
            f"Download {part} as CSV",
            "n-grams.csv",
            lambda: to_csv(model.counts(search, most=MAX_DOWNLOADED_ROWS)),
        )


def show_chain(model: NgramModel) -> None:
    contexts = model.contexts
    size = about(model, "states", None, lambda: len(contexts.states()))
    node = contexts.nearest(model.context(_context_control(model)))
    centre = contexts.name(node)

    def drawn() -> tuple[list[Step], go.Figure]:
        near = contexts.around(node, _NEIGHBOURS)
        steps = contexts.steps() if size <= _WHOLE_CHAIN_STATES else near
        return near, context_diagram(steps, centre, _DIAGRAM_HEIGHT)

    near, figure = about(model, "diagram", node, drawn)
    answer(
        "The model is a first-order chain on **{}**. {}",
        counted(size, "context"),
        _told(near[0]) if near and near[0].source == centre else f"At {quoted(centre)} it stops.",
    )
    chart(figure, "text_diagram", "Diagram of contexts, with the token that each step writes")
    with st.container(horizontal=True, vertical_alignment="center"):
        note(
            "{}Each arrow bears the token that it writes, and its unsmoothed probability if that "
            "is below 1.",
            "" if size <= _WHOLE_CHAIN_STATES else "Only the likeliest steps nearby are drawn. ",
        )
        too_large = size > MAX_CHAIN_STATES
        why = f"Build takes up to {MAX_CHAIN_STATES:,} contexts. Lower n." if too_large else None
        if st.button("Send to Build", disabled=too_large, help=why):
            chain = model.chain
            workspace().load(ChainModel.of(chain, f"{setting('sample')}, {_GRAMS[model.n - 1]}s"))
            st.switch_page("pages/build.py")


def _told(step: Step) -> str:
    return (
        f"From {quoted(step.source)} it writes {quoted(step.token)} and so moves to "
        f"{quoted(step.target)}, {format_percent(step.probability)} of the time."
    )
