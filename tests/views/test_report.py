import re
from html.parser import HTMLParser

from markov_core.document.chain_model import ChainModel
from markov_core.views.converge.answers import answer
from markov_core.views.converge.settings import ConvergeSettings
from markov_core.views.report import report_html, section
from tests.chains import AWKWARD_NAMES, cycle


class Reader(HTMLParser):
    def __init__(self, markup):
        super().__init__()
        self.tags, self.texts = [], []
        self.feed(re.sub(r"<(script|style)\b.*?</\1>", "", markup, flags=re.S))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, text):
        self.texts.append(text.replace("\N{NO-BREAK SPACE}", " "))


def test_users_text_stays_text_and_nothing_is_fetched():
    names = ["</script><img src=x>", *AWKWARD_NAMES[1:4]]
    model = ChainModel.of(cycle(4, names), names[0])
    views = ("flow", "history", "powers")
    sections = [section(names[1], answer(model, ConvergeSettings(v)), model) for v in views]
    page = Reader(report_html(names[0], sections))
    assert {"math", "table"} <= {tag for tag, _ in page.tags}
    assert not [tag for tag, attributes in page.tags if "src" in attributes]
    for name in names:
        assert page.texts.count(name) >= 4  # In two formulas and two tables.
    assert page.texts.count("What this was made from") == 1
