"""Opens a page in headless Chromium, and does what the arguments say, in order.

Usage: browser.py PAGE ACTION...

  text=SELECTOR   prints the visible text of each element that matches
  eval=SCRIPT     prints what the script gives
  key=NAME        presses a key, such as ArrowDown or /
  type=TEXT       types into the focused element
  scheme=dark     or light
  size=WxH        of the window
  back=URL        goes to another page, and presses Back
  save=SELECTOR   clicks a link, and waits until its file is in the current folder
  shot=FILE.png   saves a screenshot

It fails if the page throws, logs an error, opens a dialog or asks for any other resource.
"""

import base64
import fcntl
import json
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

FLAGS = """--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run
--disable-background-networking --disable-component-update --disable-sync
--disable-back-forward-cache""".split()
KEY_CODES = {"Tab": 9, "Enter": 13, "PageDown": 34, "End": 35, "Home": 36, "ArrowDown": 40}
NEXT_TASK = "new Promise(done => setTimeout(done, 100))"
NEXT_FRAMES = "new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))"
FAULTS = {"Runtime.exceptionThrown", "Log.entryAdded", "Page.javascriptDialogOpening"}


class Browser:
    def __init__(self, profile):
        commands, self.commands = os.pipe()
        self.answers, answers = os.pipe()

        def connect():
            # Chromium reads 3 and writes 4, which the pipes may have already.
            copies = [fcntl.fcntl(end, fcntl.F_DUPFD, 10) for end in (commands, answers)]
            for number, copy in enumerate(copies, 3):
                os.dup2(copy, number)

        self.process = subprocess.Popen(
            [shutil.which("chromium"), *FLAGS, f"--user-data-dir={profile}"]
            + ["--no-sandbox"] * (os.geteuid() == 0),
            preexec_fn=connect,
            close_fds=False,
            stderr=subprocess.DEVNULL,
        )
        os.close(commands)
        os.close(answers)
        self.unread, self.sent, self.session, self.events = b"", 0, {}, []
        page = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", **page, flatten=True)

    def receive(self):
        while b"\0" not in self.unread:
            more = os.read(self.answers, 1 << 20)
            assert more, "Chromium has ended"
            self.unread += more
        text, self.unread = self.unread.split(b"\0", 1)
        message = json.loads(text)
        assert "error" not in message and message.get("method") not in FAULTS, message
        if "method" in message:
            self.events.append(message)
        return message

    def call(self, method, **params):
        self.sent += 1
        command = {"id": self.sent, "method": method, "params": params, **self.session}
        os.write(self.commands, json.dumps(command).encode() + b"\0")
        while (message := self.receive()).get("id") != self.sent:
            pass
        return message["result"]

    def seen(self, method):
        return [event["params"] for event in self.events if event["method"] == method]

    def load(self, method, **params):
        loads = len(self.seen("Page.loadEventFired"))
        self.call(method, **params)
        while len(self.seen("Page.loadEventFired")) == loads:
            self.receive()
        # Parts with `content-visibility` have no text until they have been drawn.
        self.call("Runtime.evaluate", expression=NEXT_FRAMES, awaitPromise=True)

    def evaluate(self, script):
        answer = self.call("Runtime.evaluate", expression=script, returnByValue=True)
        assert "exceptionDetails" not in answer, answer
        return answer["result"].get("value")

    def act(self, action, value):
        if action == "text":
            script = f"[...document.querySelectorAll({json.dumps(value)})].map(e => e.innerText)"
            print("\n".join(self.evaluate(script)))
        elif action == "eval":
            print(json.dumps(self.evaluate(value), ensure_ascii=False))
        elif action == "key":
            code = KEY_CODES.get(value, 0)
            for kind in ("keyDown", "keyUp"):
                self.call(
                    "Input.dispatchKeyEvent", type=kind, key=value, windowsVirtualKeyCode=code
                )
        elif action == "type":
            self.call("Input.insertText", text=value)
        elif action == "scheme":
            feature = {"name": "prefers-color-scheme", "value": value}
            self.call("Emulation.setEmulatedMedia", features=[feature])
        elif action == "size":
            width, height = map(int, value.split("x"))
            metrics = {"width": width, "height": height, "deviceScaleFactor": 1, "mobile": False}
            self.call("Emulation.setDeviceMetricsOverride", **metrics)
        elif action == "back":
            self.load("Page.navigate", url=value)
            # A script that goes back may lose its page before it has answered.
            history = self.call("Page.getNavigationHistory")
            previous = history["entries"][history["currentIndex"] - 1]
            self.load("Page.navigateToHistoryEntry", entryId=previous["id"])
            self.call("Runtime.evaluate", expression=NEXT_TASK, awaitPromise=True)
        elif action == "save":
            self.call("Page.setDownloadBehavior", behavior="allow", downloadPath=os.getcwd())
            self.evaluate(f"document.querySelector({json.dumps(value)}).click()")
            while self.receive().get("params", {}).get("state") != "completed":
                pass
        else:
            assert action == "shot", action
            Path(value).write_bytes(base64.b64decode(self.call("Page.captureScreenshot")["data"]))


def main(page, *actions):
    address = Path(page).resolve().as_uri()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as profile:
        browser = Browser(profile)
        try:
            for domain in ("Page", "Runtime", "Log", "Network"):
                browser.call(f"{domain}.enable")
            browser.act("size", "1280x900")
            browser.events.clear()
            browser.load("Page.navigate", url=address)
            for action in actions:
                browser.act(*action.split("=", 1))
            asked = {each["request"]["url"] for each in browser.seen("Network.requestWillBeSent")}
            assert all(url == address or url.startswith("data:") for url in asked), asked
        finally:
            browser.process.terminate()
            browser.process.wait()


if __name__ == "__main__":
    main(*sys.argv[1:])
