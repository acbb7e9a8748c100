from playwright.sync_api import expect

from markov_core.examples.lessons import LESSONS
from tests.browser.drawing import Mouse
from tests.harness import PROJECTOR, go_to, settle

# For each lesson, something that only its example, on the right view, shows.
OPENINGS = {
    "One step": ("Converge", "0.582"),
    "Steady state": ("Converge", "80 steps"),
    "Never settling": ("Converge", "never settles"),
    "Absorption": ("Analyse", "30.9"),
    "Letters": ("Analyse", "p = 0.5358"),
    "Rules": ("Analyse", "levels off at 0.333"),
    "Rates": ("Converge", "18.36%"),
    "From data": ("Fit", "Least certain here is “nice”"),
    "N-grams": ("Text", "8.33%"),
    "Reversibility": ("Metropolis", "is 0.15, and back 0.05"),
    "Hidden states": ("Hidden states", "umbrella"),
}


def click(page, text):
    page.get_by_test_id("stMain").or_(page.get_by_test_id("stPopoverBody")).get_by_text(
        text, exact=True
    ).first.click()
    settle(page)


def test_picking_from_the_gallery(visit):
    page = visit("/")
    click(page, "Gallery")
    click(page, "Gambler's ruin")
    click(page, "Load this chain")
    expect(page.get_by_text("Load this chain")).to_be_hidden()
    page.locator(".st-key-letters").get_by_role("slider").first.press("ArrowRight")
    for states in (6, 5):
        expect(page.get_by_text(f"Gambler's ruin · {states} states")).to_be_visible()
        page.get_by_role("button", name="Undo").click()
    expect(page.get_by_text("City and suburbs · 2 states")).to_be_visible()


def test_a_metropolis_step_is_shown_and_its_chain_goes_to_the_other_pages(visit):
    page = visit("/metropolis", still=True)
    weights = page.get_by_role("textbox", name="Target weights")
    weights.fill("1000000 1 3")
    weights.press("Enter")
    settle(page)
    for step in range(1, 20):
        page.locator(".player .forward").click()
        expect(page.locator(".working")).to_contain_text(f"Step {step} ")
        if "Rejected" in page.locator(".working").inner_text():
            break
    expect(page.locator(".player .status")).to_contain_text("rejected 2")
    weights.fill("1 3 4")
    weights.press("Enter")
    settle(page)
    click(page, "Use this chain on the other pages")
    expect(page.get_by_text("Metropolis chain · 3 states")).to_be_visible()
    expect(page.locator(".answer")).to_contain_text("37.5%")
    go_to(page, "Metropolis")
    expect(weights).to_have_value("1 3 4")


def test_a_lessons_figure_follows_a_held_slider(visit):
    page = visit("/learn")
    slider = page.get_by_role("slider", name="Share in the city this year")
    box = slider.bounding_box()
    y = box["y"] + box["height"] / 2
    Mouse(page).hold((box["x"] + 20, y), (box["x"] + box["width"], y))
    expect(page.locator(".answer")).to_contain_text("0.858")  # 0.9 × 0.95 + 0.1 × 0.03
    expect(slider).to_have_attribute("aria-valuetext", "90%")


def test_each_lesson_fits_one_screen_and_opens_its_example(visit):
    page = visit("/learn")
    for name, lesson in LESSONS.items():
        title, words = OPENINGS[name]
        page.get_by_test_id("stButtonGroup").get_by_text(name, exact=True).click()
        expect(page.locator(".heading")).to_have_text(lesson().question)
        page.get_by_role("radiogroup", name="Your prediction").locator("label").first.click()
        click(page, "Show the answer")
        expect(page.get_by_role("button", name="Ask again")).to_be_visible()
        screen = page.locator(".st-key-lesson").bounding_box()
        assert screen["y"] + screen["height"] <= PROJECTOR["height"], name
        page.get_by_text(f"Open this example on {title}").click()
        expect(page.locator(".page-title")).to_have_text(title)
        expect(page.locator(".st-key-lesson")).to_have_count(0)
        expect(page.get_by_test_id("stMain")).to_contain_text(words)
        go_to(page, "Learn")
