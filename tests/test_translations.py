"""Every string that a user can see has its Chinese, and the catalogue holds no other."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

import weibofilter_gui
from weibofilter_gui.i18n import catalogue, speaking
from weibofilter_gui.resources import resource

TREES = [
    ast.parse(path.read_text(encoding="utf-8")) for path in sorted(Path(weibofilter_gui.__file__).parent.rglob("*.py"))
]
# The argument that is looked up, for each function that translates.
TRANSLATING = {"_": 0, "N_": 0, "ngettext": 1}
SHOWING = "text button choice say setText setToolTip addRow addItem addMenu setAccessibleName Cell Emptiness".split()
SHOWING += "InputError ProjectError NoPosts report".split()


def calls():
    for node in (node for tree in TREES for node in ast.walk(tree) if isinstance(node, ast.Call) and node.args):
        yield getattr(node.func, "id", getattr(node.func, "attr", "")), node.args


def messages():
    asked = (arguments[TRANSLATING[name]] for name, arguments in calls() if name in TRANSLATING)
    in_report = re.findall(r"""\b_\((["'])(.*?)\1\)""", resource("report.html").read_text(encoding="utf-8"))
    return dict.fromkeys(
        [*(each.value for each in asked if isinstance(each, ast.Constant)), *(each for _quote, each in in_report)]
    )


def test_the_catalogue_is_complete_and_has_nothing_stale():
    assert set(messages()) == set(catalogue("zh"))


def test_each_translation_is_chinese_and_fills_the_same_fields():
    def fields(message):
        return sorted(
            (name, spec, conversion or "")
            for _text, name, spec, conversion in Formatter().parse(message)
            if name is not None
        )

    for english, chinese in catalogue("zh").items():
        assert fields(chinese) == fields(english), english
        assert re.search("[\u4e00-\u9fff]", chinese) or len(english) < 20, english
        assert ("&" in english) == ("&" in chinese), english


def test_no_words_are_shown_without_being_translated():
    shown = [arguments[0] for name, arguments in calls() if name in SHOWING]
    assert [
        each.value for each in shown if isinstance(each, ast.Constant) and re.search("[a-z]{2}", str(each.value))
    ] == []


def test_errors_and_the_report_speak_chinese(labelled, tmp_path):
    with speaking("zh"), pytest.raises(weibofilter_gui.InputError, match="没有"):
        labelled.run("magic")
    labelled.run()
    audit = labelled.start_audit(20)
    labelled.answer_audit(audit, dict.fromkeys(audit.numbers, "keep"))
    labelled.report(tmp_path / "r.html", "zh")
    page = re.sub(r"(?s)<style>.*</style>|<[^>]*>", " ", (tmp_path / "r.html").read_text(encoding="utf-8"))
    assert "置信区间" in page
    assert not re.search(r"[a-z]+ [a-z]+ [a-z]+", page)
