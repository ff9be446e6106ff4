"""A real JupyterLab, started by `workbench lab`, and a notebook in it under Chromium."""

import base64
import io
import json
import os
import re
import shutil
import subprocess
import sys
import time
import uuid
from contextlib import contextmanager
from pathlib import Path

import nbformat
import numpy as np
from matplotlib.image import imread

PATIENCE = 180  # seconds; a cold kernel compiles first

_SETTINGS = {
    "@jupyterlab/apputils-extension/notification": {"checkForUpdates": False},
    "@jupyterlab/notebook-extension/tracker": {"windowingMode": "none"},
}
_CHROMIUM_FLAGS = ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", "--disable-gpu-compositing"]
_CLOSE_DOCUMENTS = """() => {
    for (const widget of [...jupyterapp.shell.widgets("main")]) if (widget.context) widget.dispose();
}"""


def find_chromium():
    if chosen := os.environ.get("WORKBENCH_CHROMIUM"):
        return shutil.which(Path(chosen).expanduser())
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def until(condition, seconds=PATIENCE):
    """Wait for `condition()` to be true, and return what it gave."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "timed out waiting"
        time.sleep(0.1)
    return found


@contextmanager
def running_lab(home):
    """Yields a Lab whose files, settings and runtime all lie under `home`."""
    from playwright.sync_api import sync_playwright

    home = Path(home)
    for plugin, values in _SETTINGS.items():
        path = home / "config/lab/user-settings" / f"{plugin}.jupyterlab-settings"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(values), encoding="utf-8")
    folders = {"JUPYTER_CONFIG_DIR": "config", "JUPYTER_RUNTIME_DIR": "runtime", "JUPYTER_DATA_DIR": "data"}
    command = [sys.executable, "-m", "workbench", "lab", home / "root", "--no-browser", "--port=0"]
    command += ["--expose-app-in-browser", "--LabApp.extension_manager=readonly"]
    environment = os.environ | {name: str(home / folder) for name, folder in folders.items()}
    with (home / "lab.log").open("wb") as log:
        server = subprocess.Popen(command, env=environment, stdin=subprocess.DEVNULL, stdout=log, stderr=log)
    try:
        until(lambda: server.poll() is not None or list(home.glob("runtime/jpserver-*-open.html")))
        assert server.poll() is None, (home / "lab.log").read_text(encoding="utf-8")
        info = json.loads(next(home.glob("runtime/jpserver-*.json")).read_bytes())
        with sync_playwright() as playwright:
            browser = playwright.chromium.launch(executable_path=find_chromium(), args=_CHROMIUM_FLAGS)
            yield Lab(browser, info, home / "root")
            browser.close()
    finally:
        server.terminate()
        server.wait(60)


class Lab:
    def __init__(self, browser, info, root):
        self.browser, self.info, self.root = browser, info, root
        self._idle_page = None

    @contextmanager
    def notebook(self, *cells, path=None, new_page=False, reduced_motion=None, **page_options):
        """Open a new notebook of code cells, or the one at `path`, on a new kernel. Nothing is run yet.

        JupyterLab takes seconds to load, so a page serves one notebook after another. An uncaught error on it fails.
        """
        if path is None:
            path = f"{uuid.uuid4().hex[:8]}.ipynb"
            notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
            notebook.metadata["kernelspec"] = {"name": "python3", "display_name": "Python 3", "language": "python"}
            nbformat.write(notebook, self.root / path)
        is_shared, errors = not (new_page or page_options), []
        if is_shared and self._idle_page:
            page, self._idle_page = self._idle_page, None
            Notebook(page).command("docmanager:open", path=path)
        else:
            page = self._load(path, page_options)

        def note(error):
            errors.append(error.stack or error.message)

        page.on("pageerror", note)
        try:
            page.emulate_media(reduced_motion=reduced_motion or "no-preference")
            (opened := Notebook(page)).wait_for_kernel()
            yield opened
            assert not errors
            page.remove_listener("pageerror", note)
            if is_shared:
                page.evaluate(_CLOSE_DOCUMENTS)
                self._idle_page = page
        finally:
            page.evaluate("jupyterapp.serviceManager.sessions.shutdownAll()")
            if page is not self._idle_page:
                page.context.close()

    def _load(self, path, options):
        page = self.browser.new_context(**{"viewport": {"width": 1366, "height": 1000}} | options).new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.add_init_script("console.debug = () => {}")  # pythreejs floods it
        workspace = f"lab/workspaces/{uuid.uuid4().hex[:8]}"
        page.goto(f"{self.info['url']}{workspace}/tree/{path}?token={self.info['token']}")
        return page


class Notebook:
    def __init__(self, page):
        self.page = page

    def wait_for_kernel(self):
        self.page.wait_for_function(
            "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel?.connectionStatus == 'connected'"
        )
        self.evaluate("1")

    def command(self, name, **arguments):
        self.page.evaluate(
            "async ([name, args]) => { await jupyterapp.commands.execute(name, args) }", [name, arguments]
        )

    def run_all(self):
        self.command("notebook:run-all-cells")
        errors = self.page.locator(".jp-OutputArea-output[data-mime-type*=stderr], [data-mime-type$=error]")
        assert errors.all_inner_texts() == []

    def run_cell(self, index, wait=True):
        self.page.evaluate(
            """async ([index, wait]) => {
                jupyterapp.shell.currentWidget.content.activeCellIndex = index;
                const running = jupyterapp.commands.execute("notebook:run-cell");
                if (wait) await running;
            }""",
            [index, wait],
        )

    def source(self, index):
        return self.page.evaluate(f"jupyterapp.shell.currentWidget.model.cells.get({index}).sharedModel.getSource()")

    def edit_cell(self, index, old, new):
        cell = f"jupyterapp.shell.currentWidget.model.cells.get({index}).sharedModel"
        source = self.source(index)
        assert old in source
        self.page.evaluate(f"(source) => {cell}.setSource(source)", source.replace(old, new))

    def reload(self):
        self.command("docmanager:save")
        self.page.reload()
        self.wait_for_kernel()

    def restart_kernel(self):
        self.page.evaluate("jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
        self.wait_for_kernel()

    def evaluate(self, expression):
        """The value of a Python expression in the notebook's kernel, through JSON."""
        reply = self.page.evaluate(
            """async (value) => {
                const kernel = jupyterapp.shell.currentWidget.sessionContext.session.kernel;
                const reply = await kernel.requestExecute({code: "", silent: true, user_expressions: {value}}).done;
                return reply.content.user_expressions.value;
            }""",
            f"__import__('json').dumps({expression}).encode().hex()",
        )
        assert reply["status"] == "ok", reply
        return json.loads(bytes.fromhex(reply["data"]["text/plain"].strip("'")))

    def canvas(self, index=0):
        return Canvas(self.page.locator("canvas.wb-canvas").nth(index))

    def button(self, label):
        return self.reach(self.page.locator(".wb-panel button").filter(has_text=re.compile(f"^{re.escape(label)}$")))

    def reach(self, control):
        """The control, with its menu opened if it is in one. Of several, those that then show."""
        shown, last = control.filter(visible=True), control.last
        more = last.locator("xpath=ancestor::*[contains(@class, 'wb-menu')]/preceding-sibling::button[1]")
        last.wait_for(state="attached")
        if (
            not shown.count()
            and more.count()
            and not self.page.locator(".wb-menu:popover-open").filter(has=control).count()
        ):
            more.click()
        return shown

    def field(self, label):
        return self.reach(self.page.locator(".wb-panel").get_by_label(label, exact=True))

    def upload(self, files):
        """To the last editor."""
        with self.page.expect_file_chooser() as chooser:
            self.reach(self.page.locator(".widget-upload")).click()
        chooser.value.set_files(files)

    def open_group(self, path):
        section, _, row = path.partition(".")
        self.page.locator(".wb-section select").select_option(label=section.title())
        if row:
            option = self.page.locator(".wb-group option").filter(has_text=re.compile(row, re.IGNORECASE))
            self.page.locator(".wb-group select").select_option(label=option.text_content())

    def slider(self, name):
        """By the name of its field, which its tooltip has."""
        named = self.page.get_by_title(re.compile(rf"(^|[ .]){name} is \w+\.$"))
        return self.page.locator(".wb-editor .widget-slider").filter(has=named)

    def type_into_slider(self, name, value):
        box = self.slider(name).locator("..").locator("input[type=number]")
        box.fill(str(value))
        box.press("Enter")


class Canvas:
    def __init__(self, locator):
        self.locator = locator

    def on_page(self, x, y):
        """Where a point of the picture is on the page."""
        self.locator.scroll_into_view_if_needed()
        box = self.locator.bounding_box()
        scale = box["width"] / (self.locator.evaluate("canvas => canvas.width") / 2)
        return box["x"] + x * scale, box["y"] + y * scale

    def click(self, x, y):
        self.locator.page.mouse.click(*self.on_page(x, y))

    def pixels(self):
        url = self.locator.evaluate("canvas => canvas.toDataURL()")
        return imread(io.BytesIO(base64.b64decode(url.partition(",")[2])))[..., :3]

    def unlike(self, png, below=0):
        """The share of pixels that clearly differ from a PNG of the same size, below some height in the picture."""
        gaps = np.abs(self.pixels() - imread(io.BytesIO(png))[..., :3])[2 * below :]
        return float((gaps.max(axis=2) > 0.25).mean())
