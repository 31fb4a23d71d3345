"""Makes the manual's pictures from the demo: `python -m docs.make_screenshots`."""

import os
import tempfile
from pathlib import Path

from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from tests.gui.analyst import Analyst, wait
from weibofilter_gui.gui.dialogs.importing import ImportDialog
from weibofilter_gui.gui.preferences import remember
from weibofilter_gui.project.demo import demo_answers
from weibofilter_gui.resources import resource

PICTURES = Path(__file__).with_name("pictures")


def save(analyst, name, widget=None):
    analyst.settle()
    wait(0.5)
    analyst.settle()
    (widget or analyst.window).grab().toImage().convertToFormat(QImage.Format.Format_RGB32).save(
        str(PICTURES / f"{name}.png")
    )


def walk_through(analyst):
    analyst.drop(resource("demo/synthetic-typhoon.csv"))
    dialog = analyst.dialog(ImportDialog)
    dialog.project.edit.setText("typhoon.wbf")
    save(analyst, "import", dialog)
    dialog.reject()
    analyst.settle()
    analyst.click("demo")
    corpus = analyst.view("corpus")
    analyst.click(corpus.chip(corpus.overview))
    save(analyst, "overview")
    for name in ("label", "boundary"):
        analyst.view(name)
        save(analyst, name)
    analyst.click_row(analyst.view("rules").table, 0)
    save(analyst, "rules")
    project, answers = analyst.session.project, demo_answers()
    audit = project.start_audit()
    project.answer_audit(audit, {number: answers[number - 1] for number in audit.numbers})
    analyst.session.refresh()
    analyst.view("quality")
    save(analyst, "audit")


def first_screen(analyst):
    analyst.click("demo")
    analyst.view("boundary")
    save(analyst, "boundary-zh")


if __name__ == "__main__":
    PICTURES.mkdir(exist_ok=True)
    application = QApplication(["weibofilter", "-platform", "offscreen"])
    for language, steps in (("en", walk_through), ("zh", first_screen)):
        with tempfile.TemporaryDirectory() as home:
            os.environ["WEIBOFILTER_HOME"] = home
            remember("language", language)
            steps(user := Analyst())
            user.window.close()
