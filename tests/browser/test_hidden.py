import numpy as np
import pandas as pd
from playwright.sync_api import expect

from tests.harness import cell_text, press, settle, type_cell


def simulate(page, length):
    press(page, "Simulated")
    page.get_by_role("spinbutton", name="Length").fill(str(length))
    page.keyboard.press("Enter")
    settle(page)


def results(page):
    with page.expect_download() as saving:
        press(page, "Results")
    return pd.read_csv(saving.value.path())


def regimes_of(visit, path):
    page = visit("/hidden")
    press(page, "From a file")
    page.locator("input[type=file]").set_input_files(path)
    settle(page)
    press(page, "Prices: use log returns")
    expect(page.locator(".live-figure").first.locator(".js-fill").first).to_be_visible()
    return page


def test_from_the_euro_to_a_shaded_chart_and_a_file_with_dates(visit, shared):
    page = regimes_of(visit, shared / "data/euro_usd.csv")
    expect(page.locator(".answer")).to_contain_text("5,520 values")
    expect(page.locator(".answer")).to_contain_text("to -4,820.56")
    expect(page.locator(".live-figure").first.locator(".xtick")).to_contain_text(["2010"])
    table = results(page)
    assert (table["date"].iloc[0], table["date"].iloc[-1]) == ("1999-01-05", "2020-04-10")
    assert table.set_index("date")["most likely path"]["2008-10-15"] == "S2"
    press(page, "Use this model")
    page.reload()
    expect(page.locator(".answer")).to_contain_text("log-likelihood -4,820.56")


def test_from_the_prices_of_two_shares_to_a_file_with_ids(visit, tmp_path):
    wild = np.arange(400) % 200 >= 120
    prices = 100 * np.exp(
        np.cumsum(np.random.default_rng(1).normal(0, np.where(wild, 0.05, 0.005)))
    )
    dates = np.tile(pd.date_range("2024-01-01", periods=200).strftime("%Y-%m-%d"), 2)
    table = pd.DataFrame({"share": np.repeat(["AAA", "BBB"], 200), "date": dates, "price": prices})
    table.assign(price=np.where(np.arange(400) == 9, "?", prices.round(2).astype(str))).to_csv(
        tmp_path / "prices.csv", index=False
    )
    page = regimes_of(visit, tmp_path / "prices.csv")
    expect(page.locator(".answer")).to_contain_text("396 values (and 2 missing) in 2 sequences")
    joined = table.assign(wild=wild).merge(
        results(page), left_on=["share", "date"], right_on=["id", "date"]
    )
    assert len(joined) == 398
    assert ((joined["most likely path"] == "S2") == joined["wild"]).mean() > 0.98


def test_long_training_can_be_stopped(visit):
    page = visit("/hidden")
    simulate(page, 1_000_000)
    press(page, "Train")
    page.locator(".st-key-hidden_Train button").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    press(page, "Stop training")
    expect(page.locator(".st-key-hidden_Train button")).to_be_visible()
    expect(page.locator(".answer")).to_have_count(0)


def test_an_unfinished_model_survives_a_sample_with_undo_and_a_reload(visit):
    page = visit("/hidden")
    press(page, "Model")
    type_cell(page, 0, 1, "1/4")
    expect(page.locator(".problem")).to_contain_text("sums to 0.75")
    press(page, "Samples and files")
    press(page, "Umbrella")
    expect(page.locator(".problem")).to_have_count(0)
    press(page, "Undo")
    page.reload()
    expect(cell_text(page, 0, 1)).to_have_value("1/4")
    expect(page.locator(".answer")).to_contain_text("last valid model")


def test_the_trellis_keeps_its_size_on_a_phone(visit):
    page = visit("/hidden")
    press(page, "Trellis")
    page.set_viewport_size({"width": 390, "height": 800})
    page.wait_for_function(
        """() => {
            const figure = document.querySelector(".live-figure");
            const cells = [...figure.querySelectorAll(".bartext")];
            return figure.getBoundingClientRect().width < 390 && cells.length === 20
                && cells.every((cell) => cell.getBoundingClientRect().height >= 13)
                && document.documentElement.scrollWidth <= 390;
        }"""
    )
