from playwright.sync_api import expect

from tests.harness import choose, go_to, press, type_cell


def ask(page, question):
    press(page, question)
    return page.locator(".answer")


def add_state(page, label, option):
    choose(page, label, option)
    page.keyboard.press("Escape")


def test_each_kind_of_question(visit):
    page = visit("/analyse")
    expect(page.locator(".answer")).to_contain_text("ergodic")

    expect(ask(page, "Where does it settle?")).to_contain_text("62.5% (5/8)")
    page.get_by_text("Show the working").click()
    expect(page.locator(".working").first).to_contain_text(
        "π(city) = 0.95 π(city) + 0.03 π(suburbs)"
    )
    page.get_by_text("Show the working").click()

    expect(ask(page, "How fast?")).to_contain_text("11 steps")
    ask(page, "Will it get there?")
    choose(page, "Start", "city")
    expect(page.locator(".answer")).to_contain_text("certain to reach suburbs, in 20 steps")
    expect(ask(page, "How long between?")).to_contain_text("once every 2.667 steps (8/3)")

    ask(page, "How likely is a run?")
    add_state(page, "The run, state by state", "4: city")
    expect(page.locator(".answer")).to_contain_text("city → city → city → city fills 32.152%")
    add_state(page, "A rival run", "1: suburbs")
    expect(page.locator(".answer").last).to_contain_text("before suburbs with probability 32.2%")

    ask(page, "What is it worth?")
    type_cell(page, 1, 1, "-1/5")
    expect(page.locator(".answer").last).to_contain_text("earns 0.25 (1/4) a step")

    ask(page, "What if?")
    type_cell(page, 1, 1, "0")
    type_cell(page, 1, 2, "1")
    expect(page.locator(".answer")).to_contain_text("city changes most: from 37.5% to 0%")
    expect(ask(page, "Where does it end?")).to_contain_text("ends in suburbs with probability 100%")

    go_to(page, "Walk")
    go_to(page, "Analyse")
    expect(ask(page, "How likely is a run?").first).to_contain_text("city → city → city → city")
    expect(ask(page, "What is it worth?").last).to_contain_text("earns -0.2 (-1/5) a step")
