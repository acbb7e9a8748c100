from playwright.sync_api import expect

import markov_core as mc
from tests import harness

LOG = """time;customer;place
2024-03-01 09:05;ann;fruit
2024-03-01 09:01;bo;door
2024-03-01 09:00;ann;door
2024-03-01 09:17;ann;checkout
2024-03-01 09:03;bo;fruit
2024-03-01 09:04;bo;dairy
2024-03-01 09:11;bo;checkout
"""


def upload(page, name, text):
    file = {"name": name, "mimeType": "text/plain", "buffer": text.encode()}
    page.locator("input[type=file]").set_input_files(file)


def test_a_column_of_states_is_fitted_and_downloaded(visit):
    page = visit("/fit")
    upload(page, "states.txt", "\n".join("1121221121"))
    expect(page.locator(".answer", has_text="9 transitions over 2 states")).to_be_visible()
    page.get_by_role("button", name="Download").click()
    with page.expect_download() as saved:
        page.get_by_role("button", name="Probabilities").click()
    assert mc.read_matrix(saved.value.path()).matrix.tolist() == [[0.4, 0.6], [0.75, 0.25]]


def test_an_event_log_is_carried_to_analyse(visit):
    page = visit("/fit")
    upload(page, "shop.csv", LOG)
    expect(page.locator(".answer", has_text="5 transitions over 4 states")).to_be_visible()
    expect(page.get_by_text("Absorbing, with no exit in the data: “checkout”")).to_be_visible()
    page.get_by_role("button", name="Use this chain").click()
    page.get_by_role("button", name="analyse it").click()
    expect(page.locator(".page-title")).to_have_text("Analyse")
    expect(page.get_by_text("Fitted to shop.csv · 4 states")).to_be_visible()
    expect(page.get_by_test_id("stMain")).to_contain_text("checkout")
    harness.go_to(page, "Fit")
    expect(page.locator(".answer", has_text="5 transitions over 4 states")).to_be_visible()


def journeys():
    """Of 100, 5 buy, 5 cancel and 90 just stop. A page's name looks like markup."""
    paths = [
        ["<i>home</i>", "product", *last] for last in [["buy"]] * 5 + [["cancel"]] * 5 + [[]] * 90
    ]
    rows = [
        f"{who},2024-05-01 {who // 10:02}:{5 * (who % 10) + step:02},{state}"
        for who, path in enumerate(paths)
        for step, state in enumerate(path)
    ]
    return "\n".join(["id,time,state", *rows])


def whole_report(page, folder):
    """Download it from the open menu, and open it from disk with the network off."""
    with page.expect_download() as saved:
        page.get_by_role("button", name="Whole report").click()
    saved.value.save_as(folder / "report.html")
    page.context.set_offline(True)
    report, faults = page.context.new_page(), []
    report.on("pageerror", lambda error: faults.append(error))
    report.on(
        "request", lambda request: request.url.startswith("http") and faults.append(request.url)
    )
    report.goto((folder / "report.html").as_uri())
    expect(report.locator(".js-plotly-plot .main-svg").first).to_be_visible()
    assert not faults
    return report


def test_the_question_about_stops_comes_before_the_chain_goes_on(visit):
    page = visit("/fit")
    upload(page, "journeys.csv", journeys())
    expect(page.locator(".answer", has_text="110 transitions")).to_be_visible()
    page.get_by_role("button", name="Use this chain").click()
    page.get_by_role("button", name="They ended there").click()
    page.get_by_role("button", name="analyse it").click()
    expect(page.locator(".page-title")).to_have_text("Analyse")
    expect(page.get_by_text("Fitted to journeys.csv · 5 states")).to_be_visible()


def test_the_whole_report_opens_from_disk(visit, tmp_path):
    page = visit("/fit")
    upload(page, "journeys.csv", journeys())
    expect(page.locator(".answer", has_text="110 transitions")).to_be_visible()
    page.get_by_role("button", name="Download").click()
    page.get_by_role("button", name="They ended there").click()
    report = whole_report(page, tmp_path)
    expect(report.locator("#part1")).to_contain_text("5 of 100 sequences reach “buy”: 5%")
    expect(report.locator("main")).to_contain_text("<i>home</i> → product → (exit)")
    expect(report.locator("main")).to_contain_text("ordered by time")
    expect(report.locator("main i")).to_have_count(0)
    # A printer does not wait for a figure to fade in.
    report.evaluate(
        """matchMedia("print").addEventListener("change", ({ matches }) => {
            if (matches) window.printed = document.querySelector(".sankey-link").style.opacity;
        })"""
    )
    report.pdf()
    assert report.evaluate("window.printed") == "1"


def test_from_the_shops_file_to_its_report(visit, shared, tmp_path):
    page = visit("/fit")
    page.locator("input[type=file]").set_input_files(shared / "data" / "ecom.csv.gz")
    page.get_by_role("button", name="session_id").click()
    expect(page.locator(".answer", has_text="27,501 transitions")).to_be_visible()
    harness.press(page, "Goal")
    page.get_by_role("button", name="purchase").click()
    expect(page.locator(".answer", has_text="470 of 3,605 sequences")).to_be_visible()
    page.get_by_role("button", name="Download").click()
    report = whole_report(page, tmp_path)
    expect(report.locator("#part1")).to_contain_text("13.04%")
    expect(report.get_by_role("row", name="desktop 1,890 277")).to_be_visible()
    expect(report.get_by_role("row", name="mobile 1,295 126")).to_be_visible()
