"""Reading the report's player in a browser."""

from playwright.sync_api import expect

# Notes what the screens paint, since the page's own variables are private to it.
_SPY = """() => {
  if (window.seen) return;
  const painter = CanvasRenderingContext2D.prototype;
  const canvases = [...document.querySelectorAll(".screen canvas")];
  window.seen = [];
  window.Path2D = class extends Path2D {
    constructor(text) { super(text); this.text = text; }
  };
  const spy = (name, note) => {
    const real = painter[name];
    painter[name] = function (...given) {
      if (canvases.includes(this.canvas)) note(canvases.indexOf(this.canvas), this, ...given);
      return real.apply(this, given);
    };
  };
  spy("scale", (at) => (seen[at] = { labels: [], brackets: [] }));
  spy("fillText", (at, context, text) => context.globalAlpha > 0.6 && seen[at].labels.push(text));
  spy("stroke", (at, { strokeStyle, canvas }, path) => {
    if (strokeStyle !== "#ffffff") return;
    const corners = [...path.text.matchAll(/M(\\S+) ([^h]+)h/g)].map(([, x, y]) => [+x, +y]);
    const mean = (axis) => corners.reduce((sum, corner) => sum + corner[axis], 0) / 4;
    seen[at].brackets.push([mean(0) / canvas.clientWidth, mean(1) / canvas.clientHeight]);
  });
  dispatchEvent(new Event("themechange"));
}"""


def painted_marks(page, screen=0):
    """A screen's `labels`, and the centres of its `brackets` as shares of its size."""
    page.evaluate(_SPY)
    return page.evaluate(f"seen[{screen}]")


def expect_frame(page, frame, errors=None):
    expect(page.locator("#screens")).to_have_attribute("data-frame", str(frame))
    expect(page.locator("#frame")).to_have_value(str(frame))
    if errors:
        expect(page.locator(".errors:visible")).to_have_text(errors)


def type_frame(page, frame):
    page.fill("#frame", str(frame))
    page.keyboard.press("Enter")


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def open_tab(page, title):
    page.click(f'#listing-tabs [value="{title}"]')


def listed_rows(page, which="tr"):
    """Without the column of marks. It waits, since a change of size redraws the list a frame later."""
    rows = page.evaluate(
        """async (selector) => {
            for (let frame = 0; frame < 2; frame++) await new Promise(requestAnimationFrame);
            return [...document.querySelectorAll(selector)].map((row) => row.innerText);
        }""",
        f"#listing tbody {which}",
    )
    return [row.split("\t")[:-1] for row in rows]
