from PySide6.QtGui import QTextCursor

from tests.gui.analyst import wait
from tests.support import read_csv
from weibofilter_gui.gui.dialogs.exporting import ExportDialog


def type_rule(analyst, editor, text):
    analyst.type(editor.words, text)
    wait(0.1)
    analyst.settle()


def test_an_edited_learned_rule_outlives_a_run_and_a_restart(analyst, labelled, tmp_path):
    labelled.run()
    analyst.open(labelled.path)
    view = analyst.view("rules")
    analyst.click_row(view.table, 0)
    analyst.settle()
    assert view.editor.save.text() == "Adopt"
    word = view.editor.words.text().split()[0]
    type_rule(analyst, view.editor, f"{word} -今天")
    analyst.choose(view.editor.label, "Keep if")
    texts = [post.text for post in labelled.posts()]
    matched = [number for number, text in enumerate(texts, start=1) if word in text and "今天" not in text]
    changed = [number for number in matched if number > 20 and labelled.decisions()[number - 1] == "noise"]
    assert f"It matches {len(matched)} posts. {len(changed)} decisions would change." in view.editor.message.text()
    assert view.editor.post.extraSelections()[0].cursor.selectedText() == word
    analyst.click(view.editor.save)
    analyst.press("Ctrl+R", settle=True)
    analyst.press("Ctrl+W")

    analyst.open(labelled.path)
    analyst.click("export")
    analyst.choose(analyst.dialog(ExportDialog).format, "CSV")
    analyst.click(analyst.dialog(ExportDialog).ok)
    rows = read_csv(tmp_path / "台风 项目-keep.csv")
    ruled = [row["text"] for row in rows if row["wf_reason"] == f"rule: {word} -今天"]
    assert ruled == [texts[number - 1] for number in matched if number > 20] != []


def test_reordering_switching_deleting_and_undo(analyst, labelled):
    labelled.add_rule("领券")
    labelled.add_rule("台风", "keep")
    analyst.open(labelled.path)
    view = analyst.view("rules")
    analyst.click_row(view.table, 1)
    analyst.click("raise_rule")
    analyst.click("switch_rule")
    assert list(zip(*(analyst.column(view.table, key) for key in ("state", "rule")), strict=True)) == [
        ("off", "台风"),
        ("on", "领券"),
    ]
    analyst.click("delete_rule")
    assert (analyst.column(view.table, "rule"), view.editor.words.text()) == (["领券"], "")
    analyst.press("Ctrl+Z")
    assert analyst.column(view.table, "rule") == ["台风", "领券"]


def test_a_malformed_rule_gets_a_message_beside_it(analyst, labelled):
    analyst.open(labelled.path)
    editor = analyst.view("rules").editor
    type_rule(analyst, editor, '"领券')
    assert ("Close the quotation" in editor.message.text(), editor.save.isEnabled()) == (True, False)


def test_a_rule_from_selected_text(analyst, labelled):
    analyst.open(labelled.path)
    post = analyst.view("label").post
    word = post.toPlainText().split("，")[0]
    for _character in word:
        post.moveCursor(QTextCursor.MoveOperation.Right, QTextCursor.MoveMode.KeepAnchor)
    analyst.press("Ctrl+K")
    analyst.press("Return")
    assert [str(rule) for rule in labelled.rules()] == [f"noise: {word}"]
