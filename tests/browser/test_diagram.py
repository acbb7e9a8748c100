from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image
from playwright.sync_api import expect

from markov_core.chain.markov_chain import MarkovChain
from markov_core.document.chain_model import ChainModel
from markov_core.document.document import Document
from markov_core.document.sketch import Sketch
from markov_core.plots.diagram.digraph import chain_digraph
from markov_core.plots.diagram.geometry import scene_of
from tests import harness
from tests.harness import link_to_model

NAMES = ["sun", "<b>rain</b>", "Signed up today", "$x$", "snow"]
BOXES = """shapes => shapes.map(shape => {
    const {x, y, width, height} = shape.getBoundingClientRect();
    return [x + width / 2, y + height / 2, width, height];
})"""


def drawn_nodes(page):
    """The centre, width and height in pixels of each node of the page's Plotly diagram."""
    return np.array(page.locator(".barlayer .trace").first.locator("path").evaluate_all(BOXES))


def test_the_diagram_scales_as_a_whole(visit, server):
    chain = MarkovChain.from_counts(np.arange(10, 35).reshape(5, 5), NAMES)
    model = ChainModel.of(chain)
    scene = scene_of(Sketch(Document(model), model.draft).graph())
    texts = [*scene.names, *scene.labels.values()]
    page = visit(link_to_model(model, server.url))
    zooms = []
    for width in (1366, 390, 1920, 1366):
        page.set_viewport_size({"width": width, "height": 768})
        harness.settle(page)
        nodes = drawn_nodes(page)
        zoom = np.ptp(nodes[:, 0]) / np.ptp(scene.centres.real)
        assert nodes[:, 2:] == pytest.approx(2 * scene.radius * zoom, abs=1.5)
        letters = page.locator(".barlayer text")
        assert ["".join(text.split()) for text in letters.all_text_contents()[:5]] == [
            name.replace(" ", "") for name in NAMES
        ]
        boxes = np.array(letters.evaluate_all(BOXES))
        where = np.conj([text.centre - scene.centres[0] for text in texts]) * zoom
        assert boxes[:, :2] - nodes[0, :2] == pytest.approx(np.c_[where.real, where.imag], abs=2)
        type_sizes = boxes[:, 3] / [1.3 * (len(text.lines) + 2) for text in texts]
        assert type_sizes == pytest.approx([text.size * zoom for text in texts], rel=0.15)
        for one, other in combinations(range(len(texts)), 2):
            apart = abs(boxes[one, :2] - boxes[other, :2])
            assert apart[0] > boxes[[one, other], 2].mean() or apart[1] > 0.8 * type_sizes[one]
        zooms.append(zoom)
    assert zooms[-1] == pytest.approx(zooms[0], rel=0.01)
    assert min(zooms) * min(name.size for name in scene.names) >= 11


def test_a_crowded_diagram_keeps_its_names_readable_and_lights_a_states_arrows(visit):
    names = [f"checkout_page_{at}" for at in range(19)]
    chain = MarkovChain.from_counts(np.random.default_rng(0).integers(1, 9, (19, 19)) ** 4, names)
    page = visit(link_to_model(ChainModel.of(chain), "/"))
    graph = chain_digraph(chain)
    page.mouse.move(*drawn_nodes(page)[3, :2])
    expect(page.locator(".lights .solid")).to_have_count(
        int(np.sum((graph.sources == 3) | (graph.targets == 3)))
    )
    for width in (1366, 390):
        page.set_viewport_size({"width": width, "height": 768})
        harness.settle(page)
        sizes = page.locator(".bartext").evaluate_all(
            "texts => texts.map(text => parseFloat(text.style.fontSize) * text.getScreenCTM().a)"
        )
        assert len(sizes) == 19
        assert min(sizes) >= 11


@pytest.mark.parametrize("path", ["/", "/converge"])
def test_the_diagram_is_exported_as_svg_and_png(visit, path):
    page = visit(path, dark=True)
    files = {}
    for kind in ("SVG", "PNG"):
        with page.expect_download() as download:
            page.get_by_role("button", name=f"Save as {kind}").click()
        files[kind] = download.value.path()
    assert {"city", "suburbs", "0.05"} <= set(ElementTree.parse(files["SVG"]).getroot().itertext())
    with Image.open(files["PNG"]) as image:
        assert image.format == "PNG"
        assert image.width > 1000
        colours = {colour[:3] for _, colour in image.getcolors(1 << 20)}
    assert {(0x56, 0xB4, 0xE9), (0xE6, 0x9F, 0x00), (255, 255, 255), (0, 0, 0)} <= colours
