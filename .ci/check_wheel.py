"""Build a wheel, install it into a clean environment in the folder given, and run `demo` and `serve` from there."""

import json
import re
import subprocess
import sys
import venv
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

checkout, folder = Path(__file__).resolve().parent.parent, Path(sys.argv[1]).resolve()
quietly = ["--quiet", "--disable-pip-version-check"]
gridwright = folder / "env/bin/gridwright"

subprocess.run([sys.executable, "-m", "pip", "wheel", *quietly, "--no-deps", "-w", folder, checkout], check=True)
venv.create(folder / "env", with_pip=True)
(wheel,) = folder.glob("*.whl")
pinned = ["--constraint", checkout / "constraints.txt"]
subprocess.run([folder / "env/bin/pip", "install", *quietly, *pinned, wheel], check=True)
subprocess.run([gridwright, "demo"], cwd=folder, check=True)

with subprocess.Popen([gridwright, "serve", "--port", "0"], cwd=folder, stdout=subprocess.PIPE, text=True) as server:
    try:
        (address,) = re.findall(r"http://\S+/", server.stdout.readline())
        fetch = build_opener(ProxyHandler({})).open
        static = checkout / "src/gridwright/web/static"
        for path in static.rglob("*.*"):
            assert fetch(f"{address}static/{path.relative_to(static).as_posix()}").read() == path.read_bytes()
        request = {"family": "towers", "problem": {"mask": ["###"] * 3}}
        assert json.load(fetch(f"{address}api/solve", json.dumps(request).encode()))["value"] == 27
    finally:
        server.kill()
print("The wheel runs the demo and serves the playground.")
