from playwright.sync_api import expect

from tests.harness import choose, go_to, press, settle

AGENCIES = """firm,agency,date,rating
Ash,North,2020-01-15,good
Ash,South,2020-06-02,poor
Ash,North,2021-02-20,good
Ash,South,2021-09-11,poor
Ash,North,2022-05-03,good
Ash,South,2022-07-01,poor
Ash,North,2023-11-09,poor
Ash,South,2024-01-30,good
"""


def test_a_question_is_answered_and_the_chain_goes_to_analyse(visit):
    page = visit("/fit")
    file = {"name": "ratings.csv", "mimeType": "text/csv", "buffer": AGENCIES.encode()}
    page.locator("input[type=file]").first.set_input_files(file)
    expect(page.get_by_text("Whose sequence is each row part of?")).to_be_visible()
    expect(page.get_by_text("Ash / North: good → good → good → poor")).to_be_visible()
    page.get_by_role("button", name="each “firm” and “agency”").click()
    expect(page.locator(".answer").first).to_contain_text("6 transitions")
    press(page, "Use this chain")
    go_to(page, "Analyse")
    press(page, "Where does it settle?")
    expect(page.locator(".answer").first).to_contain_text("50% (1/2) in good")


def test_roles_and_names_survive_a_page_switch(visit):
    page = visit("/fit")
    page.get_by_role("button", name="Paste").click()
    page.get_by_role("textbox", name="Sequences").fill(
        "day,state,sky\n1,a,fog\n2,b,rain\n3,a,sun\n4,b,fog"
    )
    page.get_by_role("button", name="Read it").click()
    expect(page.locator(".answer").first).to_contain_text("2 states")
    choose(page, "Role of column 3", "State")
    expect(page.locator(".answer").first).to_contain_text("3 states")

    page.get_by_role("button", name="Reading").click()
    press(page, "Order and names")
    choose(page, "Rename states", "fog")
    page.keyboard.press("Tab")
    page.get_by_role("textbox", name="New value 1").fill("rain")
    page.keyboard.press("Enter")
    expect(page.locator(".answer").first).to_contain_text("2 states")
    settle(page)

    go_to(page, "Build")
    go_to(page, "Fit")
    expect(page.locator(".answer").first).to_contain_text("“rain”")
