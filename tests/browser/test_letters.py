"""What only a browser shows of letters: a drag, typeset formulas, and a reload."""

from playwright.sync_api import expect

from tests.harness import cell_text, go_to, press, settle, type_cell


def test_a_letter_is_typed_dragged_solved_and_kept(visit):
    page = visit()
    type_cell(page, 0, 2, "λ")
    expect(page.locator(".notice")).to_contain_text("New letter: λ = 0.05")
    type_cell(page, 0, 1, "rest")
    page.get_by_role("slider", name="λ").fill("0.27")
    expect(page.locator(".answer")).to_contain_text("10% in city")
    go_to(page, "Analyse")
    press(page, "Where does it settle?")
    expect(page.locator(".katex annotation").first).to_contain_text(r"\frac{3}{3 + 100 \lambda}")
    expect(page.locator(".katex-error")).to_have_count(0)
    go_to(page, "Build")
    page.reload()
    settle(page)
    expect(cell_text(page, 0, 2)).to_have_value("λ")
    expect(page.get_by_role("slider", name="λ")).to_have_value("0.27")
