from playwright.sync_api import expect

from tests.harness import PROJECTOR, go_to, settle

# For each lesson, something that only its example, on the right view, shows.
OPENINGS = {
    "One step": ("Converge", "0.582"),
    "Steady state": ("Converge", "80 steps"),
    "Never settling": ("Converge", "never settles"),
    "Absorption": ("Analyse", "30.9"),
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
    page.get_by_role("slider", name="Goal").press("ArrowRight")
    settle(page)
    click(page, "Load this chain")
    expect(page.get_by_text("Gambler's ruin (goal 5) · 6 states")).to_be_visible()
    expect(page.get_by_text("Load this chain")).to_be_hidden()
    click(page, "Undo")
    expect(page.get_by_text("City and suburbs · 2 states")).to_be_visible()


def test_a_metropolis_step_is_shown_and_its_chain_goes_to_the_other_pages(visit):
    page = visit("/metropolis", reduced_motion="reduce")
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


def test_each_lesson_fits_one_screen_and_opens_its_example(visit):
    page = visit("/learn")
    for lesson, (title, words) in OPENINGS.items():
        click(page, lesson)
        expect(page.locator(".answer")).to_have_count(0)
        page.get_by_role("radiogroup", name="Your prediction").locator("label").first.click()
        click(page, "Show the answer")
        expect(page.locator(".answer")).to_be_visible()
        screen = page.locator(".st-key-lesson_screen").bounding_box()
        assert screen["y"] + screen["height"] <= PROJECTOR["height"]
        click(page, f"Open this example on {title}")
        expect(page.locator(".page-title")).to_have_text(title)
        expect(page.get_by_test_id("stMain")).to_contain_text(words)
        go_to(page, "Learn")
