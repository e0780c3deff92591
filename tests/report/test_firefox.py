"""Formulas as Firefox and Chromium lay them out, on a desktop and on a phone."""

import shutil

import pytest
from marionette_driver.marionette import Marionette
from playwright.sync_api import sync_playwright
from support import PATIENCE

import metricfair_sym as mf
from metricfair_sym.language.claims import ClaimReader
from metricfair_sym.report.typeset import mathml

pytestmark = pytest.mark.slow

# No updates, telemetry or other connections.
OFFLINE = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "app.normandy.enabled": False,
    "app.update.auto": False,
    "browser.region.update.enabled": False,
    "browser.region.network.url": "",
    "datareporting.healthreport.uploadEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "extensions.update.enabled": False,
    "toolkit.telemetry.enabled": False,
    "toolkit.telemetry.unified": False,
}
LONG = "a*b*c + (1 - a)*(1 - b)*(1 - c) + a^2 + b^2 + d_A*d_B + x'*y"
TALL = "a/2 + b/3 + c/4 + d_A/5 + d_B/6 + a*b*c + x'*y"
PROOF = """lemma squares
  fix a b c : real
  show a*b + b*c + c*a <= a^2 + b^2 + c^2
proof
  have (a - b)^2 + (b - c)^2 + (c - a)^2 >= 0
qed
"""
CLAIMS = [
    f"({LONG})/(1 + a^2)*y <= exp({LONG})",
    f"sqrt(1 + ({TALL})^2) > 2^({LONG}) or not abs({TALL}) < abs({LONG})",
    f"(if {LONG} < 1 then {TALL} else 1/2) > (if a < 0 then 1/2 else 2)",
    "sum(i in 1..3: sum(j in 1..3: (i + j/2)^2)) <= prod(i in 1..3: 1 - a/i)",
    "max(a, min(b, max(c, min(a + b, max(b + c, min(a*c, max(x, y))))))) >= -1",
]

# The counts of what was measured, then the text of whatever is out of place.
MEASURE = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  all("details").forEach((each) => { each.open = true; });
  const box = (each) => each.getBoundingClientRect();
  const middle = (each) => (box(each).top + box(each).bottom) / 2;
  const block = (each) =>
    getComputedStyle(each).display === "inline" ? block(each.parentElement) : each;
  const edge = (math) => box(block((math.closest(".formula") ?? math).parentElement)).right;
  const after = (math) => math.nextElementSibling;
  const right = (math) => box(math.lastElementChild).right;
  const faults = {
    "html": (e) => e.scrollWidth > innerWidth,
    "dd, .says, .reasons": (e) => e.scrollWidth > e.clientWidth + 1,
    "math": (e) => box(e).width === 0 || right(e) > edge(e) + 1,
    ".formula math": (e) => after(e) && box(after(e)).top < box(e).bottom - 1
      && box(after(e)).left < right(e) - 1,
    "mfrac": (e) => box(e.children[0]).bottom > box(e.children[1]).top + 1,
    "msup": (e) => middle(e.children[1]) >= middle(e.children[0]),
    "msub": (e) => middle(e.children[1]) <= middle(e.children[0]),
    "math > munderover": (e) => box(e.children[1]).top < middle(e.children[0]),
  };
  return Object.fromEntries(Object.entries(faults).map(([selector, wrong]) => [
    selector, [all(selector).length, all(selector).filter(wrong).map((e) => e.textContent)],
  ]));
}"""


@pytest.fixture(scope="module")
def page(tmp_path_factory):
    """A proof, with a wide formula of each kind after it."""
    path = tmp_path_factory.mktemp("formulas") / "page.html"
    path.with_suffix(".proof").write_text(PROOF)
    mf.explain(path.with_suffix(".proof"), html=path, timeout=PATIENCE)
    formulas = [mathml(ClaimReader().read(each, "claim")) for each in CLAIMS]
    rows = "".join(f"<dt>Assume</dt><dd>{each}</dd>" for each in formulas)
    card = f'<div class="card"><dl class="statement stated">{rows}</dl></div></main>'
    path.write_text(path.read_text("utf-8").replace("</main>", card), "utf-8")
    return path


@pytest.fixture
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not installed")
    with sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=program).new_page()

        def measure(path, width):
            tab.set_viewport_size({"width": width, "height": 800})
            tab.goto(path.as_uri())
            return tab.evaluate(MEASURE)

        yield measure


@pytest.fixture
def firefox(tmp_path):
    """Playwright drives only its own builds of Firefox, so this uses Mozilla's driver."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("firefox is not installed")
    driver = Marionette(
        bin=program,
        port=0,
        headless=True,
        prefs=OFFLINE,
        app_args=["--offline"],
        gecko_log=str(tmp_path / "firefox.log"),
    )

    def measure(path, width):
        frame = tmp_path / "frame.html"  # a window cannot be as narrow as a phone
        frame.write_text(f'<iframe src="{path.as_uri()}" width="{width}" height="800"></iframe>')
        driver.navigate(frame.as_uri())
        driver.switch_to_frame(0)
        return driver.execute_script(f"return ({MEASURE})()")

    try:
        driver.start_session()
        yield measure
    finally:
        driver.cleanup()


@pytest.mark.parametrize("browser", ["firefox", "chromium"])
def test_formulas_fit_and_their_parts_are_in_place(browser, page, request):
    measure = request.getfixturevalue(browser)
    for width in 1280, 390:
        for selector, (count, faults) in measure(page, width).items():
            assert count > 0, selector
            assert faults == [], (width, selector)
