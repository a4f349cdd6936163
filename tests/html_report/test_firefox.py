"""The report in the system's Firefox. Playwright drives only its own build, so this speaks WebDriver BiDi."""

import itertools
import json
import os
import re
import shutil
import subprocess
import time

import pytest
from support.small import lanes
from websockets.sync.client import connect

import trackscore as ts

PATIENCE = 90  # seconds
# With no look-up of names, Firefox's own services stay off the network.
PREFERENCES = {
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.connectivity-service.enabled": False,
}
COLOURS_PAINTED = """(() => {
  const canvas = document.querySelector(".screen canvas");
  const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
  return new Set(new Uint32Array(data.buffer)).size;
})()"""


class Firefox:
    def __init__(self, socket):
        self._socket, self._ids, self.faults = socket, itertools.count(), []
        self.send("session.new", capabilities={})
        self.send("session.subscribe", events=["log.entryAdded"])
        self.tab = self.send("browsingContext.create", type="tab")["context"]

    def send(self, method, **params):
        sent = next(self._ids)
        self._socket.send(json.dumps({"id": sent, "method": method, "params": params}))
        while (message := json.loads(self._socket.recv(PATIENCE))).get("id") != sent:
            if message["params"]["level"] == "error":
                self.faults.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    def value_of(self, expression):
        answer = self.send(
            "script.evaluate", expression=expression, target={"context": self.tab}, awaitPromise=True
        )
        assert answer["type"] == "success", answer
        return answer["result"].get("value")

    def wait_for(self, expression):
        deadline = time.monotonic() + PATIENCE
        while not self.value_of(f"Boolean({expression})"):
            assert not self.faults
            assert time.monotonic() < deadline, expression
            time.sleep(0.05)

    def press(self, key):
        strokes = [{"type": each, "value": key} for each in ("keyDown", "keyUp")]
        self.send(
            "input.performActions",
            context=self.tab,
            actions=[{"type": "key", "id": "keys", "actions": strokes}],
        )


@pytest.fixture
def firefox(tmp_path):
    program = shutil.which("firefox-esr") or shutil.which("firefox")
    if not program:
        give_up = pytest.fail if os.environ.get("TRACKSCORE_REQUIRE_BROWSER") else pytest.skip
        give_up("Firefox is not installed; on Debian: apt-get install firefox-esr")
    profile, log = tmp_path / "profile", tmp_path / "firefox.log"
    profile.mkdir()
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in PREFERENCES.items())
    )
    # Given port 0, it takes a free one and names it.
    command = [program, "--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0"]
    environment = os.environ | {"HOME": str(tmp_path)}
    with (
        log.open("w") as output,
        subprocess.Popen(command, stdout=output, stderr=output, env=environment) as process,
    ):
        try:
            deadline = time.monotonic() + PATIENCE
            while not (address := re.search(r"(ws://127\.0\.0\.1:\d+)\n", log.read_text())):
                assert process.poll() is None, log.read_text()
                assert time.monotonic() < deadline, log.read_text()
                time.sleep(0.1)
            with connect(f"{address[1]}/session", proxy=None, open_timeout=PATIENCE) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()


def test_the_report_opens_a_sequence_and_steps_to_a_switch(firefox, tmp_path):
    ts.report(lanes("aaaaa", "bbbbb"), lanes("11122", "33.33"), tmp_path / "report.html")
    firefox.send(
        "browsingContext.navigate",
        context=firefox.tab,
        url=(tmp_path / "report.html").as_uri(),
        wait="complete",
    )
    assert "HOTA" in firefox.value_of("document.body.innerText")
    firefox.value_of("""document.querySelector('a[href*="sequence="]').click()""")
    firefox.wait_for("document.querySelector('#screens[data-frame]')")
    firefox.press("n")
    firefox.wait_for("document.querySelector('#screens').dataset.frame === '4'")
    assert "from track 1 to 2" in firefox.value_of("document.querySelector('.screen').textContent")
    assert firefox.value_of(COLOURS_PAINTED) > 10
    assert firefox.faults == []
    # Else the line above would prove nothing.
    firefox.value_of(
        "new Promise((done) => setTimeout(() => { setTimeout(done, 50); console.error('heard'); }))"
    )
    assert firefox.faults == ["heard"]
