"""Collecting answers for a report. Jinja is loaded only once there is one."""

from functools import partial

from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.document.uploads import uploads_in
from markov_core.errors import MarkovError
from markov_core.views.answer import Answer
from markov_core.views.display import Clipping, Collected, ReportSettings
from markov_core.views.host import in_turn
from pages.parts.state.workspace import workspace
from pages.parts.widgets.display import horizontal, note, say
from pages.parts.widgets.download import download
from pages.parts.widgets.form import Form, button

MAX_REPORT_SECTIONS = 40
_LOST = " (made from a file, which the server no longer has: add it again)"


def report_button(answer: Answer, part: str = "") -> None:
    """`part` names an answer other than the page's main one."""
    heading = ": ".join(filter(None, [*workspace().shown.views[-2:], part]))
    document, page = workspace().document, workspace().shown.page
    add = partial(_add, heading, answer, workspace().model_on_show, document, page)
    button("Add to report", add, icon="note_add", type="tertiary", key=f"report {part}")


def _add(
    heading: str, answer: Answer, model: ChainModel | None, document: Document, page: str | None
) -> None:
    from markov_core.views.report import packed, section

    sections = workspace()[Collected].sections
    if len(sections) >= MAX_REPORT_SECTIONS:
        raise MarkovError(f"A report holds {MAX_REPORT_SECTIONS} answers. Remove one under Report.")
    uploaded = any(uploads_in(document.excerpt(page).settings))
    new = Clipping(heading, in_turn(lambda: packed(section(heading, answer, model))), uploaded)
    workspace().put(Collected((*sections, new)))


def report_menu() -> None:
    from markov_core.views.report import report_html, unpacked

    form, sections = Form(ReportSettings), workspace()[Collected].sections

    def html() -> str:
        return report_html(
            form.settings.title, [unpacked(s.content) for s in sections if s.content]
        )

    form.text("title", "Title")
    for at, (heading, content, _) in enumerate(sections):
        with horizontal():
            say("{}. {}" + ("" if content else _LOST), at + 1, heading)
            rest = Collected(sections[:at] + sections[at + 1 :])
            button("Remove", workspace().put, rest, key=f"unreport {at}", type="tertiary")
    download("Download", "report.html", html, type="primary")
    note("One HTML file, which opens with no server. Download it before you close this tab.")
