from playwright.sync_api import expect

from tests.harness import go_to, settle

ODDS = "token => getComputedStyle(token, '::after').content"


def show(page, view):
    page.get_by_role("radio", name=view, exact=True).click()
    settle(page)


def type_in(page, label, text):
    page.get_by_role("textbox", name=label).fill(text)
    page.get_by_role("textbox", name=label).blur()
    settle(page)


def test_upload_score_and_generate(visit):
    page = visit("/text")
    page.get_by_role("button", name="Paste or upload").click()
    text = b"The fox runs home.\r\nThe <b> owl runs away."
    page.locator("input[type=file]").set_input_files(
        {"name": "**a**.txt", "mimeType": "text/plain", "buffer": text}
    )
    expect(page.get_by_text("**a**.txt", exact=True)).to_be_visible()
    expect(page.locator(".generated")).to_contain_text("The <b> owl runs away.")

    type_in(page, "Begin with", "THE")
    drawn = page.locator(".generated .token").first
    assert drawn.evaluate(ODDS) == "none"
    drawn.focus()
    assert "50%  fox" in drawn.evaluate(ODDS)
    assert "50%  <" in drawn.evaluate(ODDS)

    show(page, "Score")
    type_in(page, "Sentence to score", "The fox runs home.")
    expect(page.locator(".answer")).to_contain_text("probability is 0.5,")

    go_to(page, "Build")
    go_to(page, "Text")
    expect(page.locator(".answer")).to_contain_text("probability is 0.5,")

    show(page, "Next token")
    type_in(page, "Context", "the")
    page.get_by_role("button", name="<", exact=True).click()
    expect(page.locator(".answer")).to_contain_text("After “the <” the likeliest token is “b”")

    show(page, "Chain")
    page.get_by_role("button", name="Use this chain on the other pages").click()
    expect(page.locator(".page-title")).to_have_text("Build")
    expect(page.get_by_text("Your own text, trigrams")).to_be_visible()


def test_a_double_click_on_remove_removes_one_text(visit):
    page = visit("/text")
    page.get_by_role("button", name="Paste or upload").click()
    page.locator("input[type=file]").set_input_files(
        [
            {"name": name, "mimeType": "text/plain", "buffer": b"a b c"}
            for name in ("1.txt", "2.txt")
        ]
    )
    expect(page.get_by_text("in 2 sentences")).to_be_visible()
    page.get_by_role("button", name="1.txt").click()
    remove = page.get_by_role("button", name="Remove", exact=True)
    remove.hover()
    for _ in range(2):
        page.mouse.down()
        page.mouse.up()
        settle(page)
    expect(page.get_by_text("in 1 sentence.")).to_be_visible()
    expect(page.get_by_role("button", name="2.txt")).to_be_visible()
