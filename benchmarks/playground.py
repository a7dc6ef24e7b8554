"""How soon the playground answers: in a real browser, and while it is busy."""

import json
import statistics
import time

import httpx

from benchmarks.harness import Figure, case, timed
from benchmarks.served import CHROMIUM, chromium, served

_EDITS = 30
_TARGET_SECONDS = 0.2
_LONG_SOLVES = {
    "a 14x14 city": {"family": "towers", "problem": {"mask": ["#" * 14] * 14}},
    "a 6x6 sliding puzzle": {"family": "slide", "problem": {"board": [0, 34, 35, *range(33, 0, -1)], "goal": "snail"}},
    "a fractal's histogram, in plain Python": {
        "family": "fractal",
        "problem": {"matrix": [list(range(1, 21))], "depth": 9000, "mod": 97},
    },
}
_SMALL_FILL = {"problem": {"mask": "20x20", "tiles": "roads", "connected": True}, "density": 0.5, "time_limit": 0.06}

# From the user's event to the first frame after the board has stopped being busy.
_STOPWATCH = """() => {
  window.lags = [];
  let started = null;
  for (const kind of ["pointerdown", "keydown"]) addEventListener(kind, (event) => (started = event.timeStamp), true);
  new MutationObserver(([{ target }]) => {
    if (target.ariaBusy === "false" && started !== null) {
      const since = started;
      started = null;
      requestAnimationFrame(() => lags.push((performance.now() - since) / 1000));
    }
  }).observe(document.querySelector("[aria-busy]"), { attributeFilter: ["aria-busy"] });
}"""


def _figure(work, lags, target):
    measured = f"median {1000 * statistics.median(lags):.0f} ms, slowest {1000 * max(lags):.0f} ms"
    return Figure(work, measured, f"{1000 * target:.0f} ms", max(lags) <= target)


def _lags(page, edit):
    page.wait_for_selector("[aria-busy=false]", timeout=0)
    page.evaluate("window.lags = []" if page.evaluate("'lags' in window") else _STOPWATCH)
    for number in range(_EDITS + 1):
        edit(number)
        while page.evaluate("lags.length") <= number:
            time.sleep(0.1)
    return page.evaluate("lags")[1:]


@case()
def edits(options):
    if not CHROMIUM:
        yield Figure("edits in a browser", "skipped: Chromium is not installed")
        return
    with served() as address, chromium() as browser:
        square = "/".join(["x" * 20] * 20)
        for work, state in (
            ("a connected random level", "mode=sample"),
            ("the most connections", "mode=fill&tiles=-,N,NE,S,NSW,NESW&connected=false"),
        ):
            page = browser.new_page(viewport={"width": 1280, "height": 900})
            page.goto(f"{address}/tiles#mask={square}&{state}")
            board = page.get_by_role("application")
            lags = _lags(
                page, lambda edit, board=board: board.click(position={"x": 100 + 15 * edit, "y": 50 + 97 * edit % 450})
            )
            yield _figure(f"painting a cell of 20x20 tiles: {work}", lags, _TARGET_SECONDS)
            page.close()
        page = browser.new_page(viewport={"width": 1280, "height": 900})
        page.goto(f"{address}/fractal#detail=800")
        page.wait_for_selector("[aria-busy=false]")
        page.get_by_label("Depth").fill("100")
        canvas = page.get_by_role("application")
        lags = _lags(page, lambda edit: canvas.press(("+", "ArrowLeft", "ArrowUp")[edit % 3]))
        yield _figure("panning and zooming a fractal from depth 100, in fine detail", lags, _TARGET_SECONDS)
        modulus = page.get_by_label("Modulus")
        lags = _lags(page, lambda edit: modulus.press("Backspace" if edit % 2 else "1"))
        yield _figure("editing its modulus", lags, _TARGET_SECONDS)


@case()
def busy(options):
    with served() as address, httpx.Client(base_url=address, timeout=None, trust_env=False) as client:
        client.post("/page/tiles/sample", json=_SMALL_FILL).raise_for_status()
        for name, request in _LONG_SOLVES.items():
            client.post("/api/solve", json=request | {"time_limit": 0.5}).raise_for_status()
            lags, stops = [], []
            for _ in range(5):
                accept = {"Accept": "application/x-ndjson"}
                with client.stream("POST", "/api/solve", json=request | {"time_limit": 60}, headers=accept) as response:
                    lines = response.iter_lines()
                    job = json.loads(next(lines))["job"]
                    time.sleep(1)
                    lags += [timed(lambda: client.post("/page/tiles/sample", json=_SMALL_FILL))[1] for _ in range(5)]
                    started = time.perf_counter()
                    client.delete(f"/api/jobs/{job}")
                    result = json.loads(list(lines)[-1])["result"]
                    stops.append(time.perf_counter() - started)
                if result.get("status") == "optimal" or result.get("complete"):
                    raise RuntimeError(f"{name} was over before it could be stopped")
            yield _figure(f"a 20x20 level, during the solve of {name}", lags, _TARGET_SECONDS)
            yield _figure("stopping that solve, until its answer arrives", stops, 0.5)
