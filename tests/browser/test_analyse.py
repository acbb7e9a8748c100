from playwright.sync_api import expect

from markov_core.document.chain_model import ChainModel
from tests.chain.oracle import typed
from tests.harness import cell_text, choose, link_to_model, press, settle, type_cell


def fill(page, label, text):
    page.get_by_label(label).and_(page.locator("input")).first.fill(text)
    page.keyboard.press("Enter")
    settle(page)


def test_a_question_is_typed_and_its_working_typeset(visit):
    page = visit("/analyse")
    press(page, "Any probability")
    fill(page, "Type the question", "P(X1 = suburbs | X0 = city, X2 = city)")
    expect(page.locator(".answer")).to_contain_text("(3/1808)")
    press(page, "Show the working")
    expect(page.locator(".katex").first).to_be_visible()
    expect(page.locator(".katex-error")).to_have_count(0)


def test_a_phone_has_the_questions_in_one_box(visit):
    page = visit("/analyse", viewport={"width": 390, "height": 800})
    choose(page, "Question", "Where does it settle? (stationary distribution)")
    expect(page.locator(".answer")).to_contain_text("62.5% (5/8)")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_two_therapies_are_compared(visit, server):
    rows = ".721 .202 .067 .01; 0 .581 .407 .012; 0 0 .75 .25; 0 0 0 1"
    page = visit(link_to_model(ChainModel.of(typed(rows)), server.url + "/analyse"))

    def type_costs(drug, grid):
        for row, care in enumerate((2756, 3052, 9007)):
            type_cell(page, row, 1, f"{care} + {drug}", grid)

    press(page, "What is it worth?")
    press(page, "Add a column")
    type_costs(2278, 0)
    for row in range(3):
        type_cell(page, row, 2, "1")
    fill(page, "Discount of", "6%")
    fill(page, "Horizon", "50")
    press(page, "Half cycle")
    expect(page.locator(".answer").first).to_contain_text("48,762.09")
    press(page, "What if?")
    press(page, "Keep as the baseline")
    for row in range(3):
        for column in range(row, 4):
            chance = cell_text(page, row, column + 1).input_value()
            type_cell(page, row, column + 1, "rest" if row == column else f"{chance}*0.509")
    type_costs(4364, 1)
    expect(page.locator(".answer")).to_contain_text("a ratio of 5,100.02")


def test_the_menu_of_move_rewards_stays_open_while_it_is_filled_in(visit, server):
    model = ChainModel.of(typed("3/5 2/5; 3/10 7/10"))
    page = visit(link_to_model(model, server.url + "/analyse"))
    press(page, "What is it worth?")
    press(page, "Rewards on moves")
    for at, amount in enumerate(["6", "12", "12", "8"]):
        type_cell(page, at // 2, at % 2 + 1, amount, 1)
        settle(page)
    expect(page.get_by_text("(62/7)")).to_be_visible()
