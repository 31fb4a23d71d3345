"""The part of `Project` that keeps her audits."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from sqlalchemy import Connection

from weibofilter_gui.arrays import pack, unpack
from weibofilter_gui.errors import InputError, ProjectError
from weibofilter_gui.files.audit_sheets import read_sheet, write_sheet
from weibofilter_gui.files.writers import check_target
from weibofilter_gui.filters.registry import SEED
from weibofilter_gui.filters.settings import Setting
from weibofilter_gui.i18n import _
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.audit import HERSELF, Audit
from weibofilter_gui.project.core import PathLike, ProjectCore
from weibofilter_gui.project.snapshot import Snapshot
from weibofilter_gui.quality.sampling import BANDS, STRATA, draw, stratify
from weibofilter_gui.store import audits
from weibofilter_gui.store.database import get_property, set_property
from weibofilter_gui.store.runs import find_run
from weibofilter_gui.words import NOISE, Answer, DecidedBy

AUDIT_SIZE = Setting("size", int, "", default=200, minimum=10, maximum=20_000)
_MORE = Setting("more", int, "", default=100, minimum=1, maximum=20_000)


def sureness(snapshot: Snapshot) -> np.ndarray:
    """How far each post lies on its own pile's side. A rule that overrules the model makes that negative."""
    scores = np.nan_to_num(snapshot.text_scores)[snapshot.copies.text_of_post]
    towards = np.where(snapshot.decisions == NOISE, scores, -scores)
    return np.where(snapshot.decided_by < DecidedBy.RULE.code, np.inf, towards)


def _more_of(strata: np.ndarray, sample: list[list[int]], more: int, seed: int, audit_id: int) -> list[list[int]]:
    drawn = np.array([number - 1 for number, _stratum in sample], dtype=int)
    places = draw(strata, len(drawn) + more, drawn, np.random.default_rng([seed, audit_id, len(drawn)]))
    return sample + np.column_stack([places + 1, strata[places]]).tolist()


def _find(connection: Connection, audit: Audit | int) -> Audit:
    for each in audits.read_audits(connection):
        if each.token == audit.token if isinstance(audit, Audit) else each.id == audit:
            return Audit(**vars(each))
    raise InputError(_("This project has no audit {id}.").format(id=getattr(audit, "id", audit)))


class Auditing(ProjectCore):
    """An audit is named by itself or by its `id`. Each step returns it as it then stands. None can be deleted."""

    def definition(self) -> str:
        """Her note of what counts as noise."""
        with self._database.reading() as connection:
            return str(get_property(connection, "definition", ""))

    def set_definition(self, text: str) -> None:
        with self._database.writing() as connection:
            set_property(connection, "definition", text.encode(errors="replace").decode())

    def audits(self) -> list[Audit]:
        with self._database.reading() as connection:
            return [Audit(**vars(each)) for each in audits.read_audits(connection)]

    def audit(self, audit: Audit | int) -> Audit:
        with self._database.reading() as connection:
            return _find(connection, audit)

    def start_audit(self, size: int = AUDIT_SIZE.default, seed: int = 0, progress: Progress | None = None) -> Audit:
        """Freeze the decisions and draw a sample of them to code. Each audit draws afresh."""
        size, seed, snapshot = AUDIT_SIZE.parse(size), SEED.parse(seed), self.snapshot(progress)
        if snapshot.counts.undecided or not snapshot.counts.posts:
            raise ProjectError(_("An audit needs a decision on every post. Run a method first."))
        strata, audit_id = stratify(snapshot.decisions, sureness(snapshot)), len(self.audits()) + 1
        columns = {
            "run_id": snapshot.run and snapshot.run.id,
            "log_position": snapshot.history.position,
            "definition": self.definition(),
            "sizes": np.bincount(strata, minlength=STRATA),
            "sample": _more_of(strata, [], size, seed, audit_id),
            "decisions_digest": snapshot.decisions_digest,
            "strata": pack({"strata": strata}),
        }
        if snapshot.outcome:
            snapshot.outcome.keep()
        with self._database.writing() as connection:
            audits.add_audit(connection, seed=seed, **columns)
            return Audit(**vars(audits.read_audits(connection)[-1]))

    def extend_audit(self, audit: Audit | int, more: int) -> Audit:
        """Draw more posts from the same frozen decisions."""
        with self._database.writing() as connection:
            found = _find(connection, audit)
            strata = unpack(audits.read_strata(connection, found))["strata"]
            audits.set_sample(
                connection, found, _more_of(strata, found.sample, _MORE.parse(more), found.seed, found.id)
            )
            return _find(connection, found)

    def stop_audit(self, audit: Audit | int) -> Audit:
        """End with the posts answered so far. They come in random order, so these are still a random sample."""
        with self._database.writing() as connection:
            found = _find(connection, audit)
            done = len(found.answers)
            if done < AUDIT_SIZE.minimum or found.unanswered != found.numbers[done:]:
                message = _("To stop early, answer at least {count} posts, in the order in which they come.")
                raise ProjectError(message.format(count=AUDIT_SIZE.minimum))
            audits.set_sample(connection, found, found.sample[:done])
            return _find(connection, found)

    def answer_audit(self, audit: Audit | int, answers: Mapping[int, str | None], coder: str = HERSELF) -> Audit:
        """Record `keep`, `noise` or `unsure` by post number. None takes an answer back. No filter learns from these."""
        with self._database.writing() as connection:
            found = _find(connection, audit)
            for number in answers.keys() - set(found.numbers):
                raise InputError(_("Post {number} is not in this audit's sample.").format(number=number))
            checked = {
                int(number): None if each is None else Answer.parse(each).value for number, each in answers.items()
            }
            audits.set_answers(connection, found, coder, checked)
            return _find(connection, found)

    def export_audit_sheet(self, audit: Audit | int, path: PathLike) -> None:
        """Write the sample for a colleague to code, with her definition of noise."""
        found, corpus = self.audit(audit), self._current_corpus()
        check_target(Path(path), corpus.own_files)
        texts = [post.whole_text for post in corpus.posts(found.numbers)]
        write_sheet(Path(path), found.token, found.numbers, texts, found.definition or self.definition())

    def import_audit_sheet(self, audit: Audit | int, path: PathLike, coder: str | None = None) -> Audit:
        """Read a coded sheet as the answers of `coder`, by default the file's name. "" is the analyst herself."""
        found = self.audit(audit)
        answers = read_sheet(Path(path), found.token, found.numbers)
        if coder == HERSELF and any(found.answers.get(number, answer) != answer for number, answer in answers.items()):
            message = _("{file} differs from answers that you have given. If it is a colleague's, name the coder.")
            raise InputError(message.format(file=Path(path).name))
        return self.answer_audit(found, answers, Path(path).stem if coder is None else coder)

    def audited_snapshot(self, audit: Audit | int | None, progress: Progress | None = None) -> Snapshot:
        """The project as an audit froze it, or for None as it is."""
        if audit is None:
            return self.snapshot(progress)
        with self._database.reading() as connection:
            found = _find(connection, audit)
            strata, run = unpack(audits.read_strata(connection, found))["strata"], find_run(connection, found.run_id)
        snapshot = self._snapshot_at(found.post_count, found.log_position, run, progress or Progress())
        # Another machine or version might put a post that lies on the threshold on its other side.
        return snapshot.with_decisions(strata // BANDS)
