"""Finding things on a drawn diagram, and a mouse and a finger to work it with."""

import time

from tests.harness import settle

# The middle of each name and label, as the visitor sees them.
_TEXTS = """() => [...document.querySelectorAll(".diagram .bartext")].map(text => {
    const box = text.getBoundingClientRect();
    return [text.textContent.trim(), [box.x + box.width / 2, box.y + box.height / 2]];
})"""


def texts(page):
    return [text for text, _ in page.evaluate(_TEXTS)]


def spot_of(page, text):
    return tuple(dict(page.evaluate(_TEXTS))[text])


def empty_spot(page, across, down):
    """A point of the drawing, by its share of the width and of the height."""
    box = page.locator(".drawing .sheet").bounding_box()
    return box["x"] + across * box["width"], box["y"] + down * box["height"]


def matrix(page):
    rows = page.locator(".text-grid tr:has(input)").all()
    return [[field.input_value() for field in row.locator("input").all()] for row in rows]


class Mouse:
    def __init__(self, page):
        self.page = page

    def down(self, spot):
        self.page.mouse.move(*spot)
        self.page.mouse.down()

    def move(self, spot):
        self.page.mouse.move(*spot)

    def up(self):
        self.page.mouse.up()

    def tap(self, spot):
        self.down(spot)
        self.up()

    def double_tap(self, spot):
        self.page.mouse.dblclick(*spot)

    def hold(self, start, end, steps=6):
        self.down(start)
        for step in range(1, steps + 1):
            self.move([a + (b - a) * step / steps for a, b in zip(start, end, strict=True)])

    def drag(self, start, end):
        self.hold(start, end)
        self.up()
        settle(self.page)


class Finger(Mouse):
    def __init__(self, page):
        self.page, self.screen = page, page.context.new_cdp_session(page)

    def _touch(self, kind, *spots, **more):
        event = {"type": kind, "touchPoints": [{"x": x, "y": y} for x, y in spots], **more}
        self.screen.send("Input.dispatchTouchEvent", event)

    def double_tap(self, spot):
        now = time.time()  # Both taps bear it, however long the machine takes between them.
        for _ in range(2):
            self._touch("touchStart", spot, timestamp=now)
            self._touch("touchEnd", timestamp=now)

    def down(self, spot):
        self._touch("touchStart", spot)

    def move(self, spot):
        self._touch("touchMove", spot)

    def up(self):
        self._touch("touchEnd")
