from playwright.sync_api import expect

from tests.harness import go_to, settle


def test_paste_merge_states_and_come_back(visit):
    page = visit("/fit")
    page.get_by_role("button", name="Paste").click()
    page.get_by_role("textbox", name="Sequences").fill("fog rain sun fog\nsun sun rain")
    page.get_by_role("button", name="Read it").click()
    expect(page.get_by_text("2 sequences, a line each")).to_be_visible()
    expect(page.locator(".answer").first).to_contain_text("3 states")

    page.get_by_role("button", name="Reading").click()
    page.get_by_role("radio", name="Rename and merge").click()
    settle(page)
    grid = page.get_by_test_id("stPopoverBody").get_by_test_id("stDataFrame").bounding_box()
    page.mouse.dblclick(grid["x"] + 0.75 * grid["width"], grid["y"] + 52, delay=50)
    page.locator(".gdg-input").fill("rain")
    page.keyboard.press("Enter")
    expect(page.locator(".answer").first).to_contain_text("2 states")

    go_to(page, "Build")
    go_to(page, "Fit")
    expect(page.locator(".answer").first).to_contain_text("2 states")
