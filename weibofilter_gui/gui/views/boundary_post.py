"""One boundary post: what became of it, and the neighbours that voted."""

from PySide6.QtWidgets import QFrame, QLayout, QProgressBar, QScrollArea, QWidget

from weibofilter_gui.filters.ballots import ABSTAIN
from weibofilter_gui.gui.post_widgets import PostText, class_name, post_details
from weibofilter_gui.gui.tables import one_line
from weibofilter_gui.gui.theme import colours
from weibofilter_gui.gui.views.boundary_marks import MARKS
from weibofilter_gui.gui.widgets import STRETCH, column, framed, row, text
from weibofilter_gui.i18n import _, joined
from weibofilter_gui.project.boundary import Boundary, Neighbour
from weibofilter_gui.project.corpus import Post
from weibofilter_gui.project.snapshot import Snapshot

_LONGEST_NEIGHBOUR = 44


def _shortened(post: Post) -> QWidget:
    content = one_line(post.text)
    return text(content[:_LONGEST_NEIGHBOUR] + "…" * (len(content) > _LONGEST_NEIGHBOUR), wrap=True, shrinks=True)


def _neighbour_entry(neighbour: Neighbour, post: Post) -> QWidget:
    colour = colours().of_class(neighbour.label.code)
    name = text(class_name(neighbour.label.code), "heading")
    name.setStyleSheet(f"color: {colour}")
    source = text(_("your label") if neighbour.by_analyst else _("pseudo-label"), "muted")
    figures = text(_("distance {distance:.2f} · weight {weight:.0%}").format(**vars(neighbour)), "muted")
    bar = QProgressBar(textVisible=False, value=round(100 * neighbour.weight))
    bar.setStyleSheet(f"QProgressBar {{ max-height: 3px; }} QProgressBar::chunk {{ background: {colour}; }}")
    return framed(column(row(name, source, STRETCH, figures, spacing=6), bar, _shortened(post), spacing=3))


class BoundaryPost(QFrame):
    def __init__(self, buttons: QLayout) -> None:
        super().__init__()
        self.setProperty("look", "card")
        self._details, self.post = text(look="muted", shrinks=True), PostText()
        self.post.setFixedHeight(6 * self.fontMetrics().height())
        self._story, self._heading = text(look="muted", wrap=True), text(look="heading", wrap=True)
        self.neighbours = QScrollArea(widgetResizable=True)
        self.neighbours.setAccessibleName(_("Neighbours"))
        parts = self._details, self.post, buttons, self._story, self._heading, self.neighbours
        self.setLayout(column(*parts, grow=self.neighbours, margin=14))

    def clear(self) -> None:
        self._details.setText(_("Pick a post in the plot or the table."))
        self.post.show_post(None)
        self._story.clear()
        self._heading.clear()
        self.neighbours.setWidget(QWidget())

    def show_post(self, snapshot: Snapshot, boundary: Boundary, place: int) -> None:
        neighbours = boundary.neighbours(place)
        post, *voters = snapshot.corpus.posts([boundary.numbers[place], *(each.number for each in neighbours)])
        self._details.setText(post_details(post, snapshot.copies.count_of(post.number)))
        self.post.show_post(post, snapshot.deciding_words(post.number))

        score, verdict = boundary.scores[place], boundary.verdicts[place]
        opening = _("The filter says {side} ({score:+.2f}).").format(side=class_name(int(score > 0)), score=score)
        story = [opening, *(_(mark.explanation) for mark in MARKS if mark.applies(boundary)[place])]
        if (size := boundary.voted_with(place)) > 1:
            story.append(_("The vote was on the centre of its cluster of {count:,} posts.").format(count=size))
        self._story.setText(joined(*story))
        if verdict == ABSTAIN:
            self._heading.setText(_("Its neighbours gave no verdict"))
        else:
            heading = _("Neighbours vote {side}, with {share:.0%} of the weight")
            self._heading.setText(
                heading.format(side=class_name(verdict), share=(1 + abs(boundary.leanings[place])) / 2)
            )
        entries = list(map(_neighbour_entry, neighbours, voters))
        if boundary.partners[place] not in (0, post.number):
            (partner,) = snapshot.corpus.posts([boundary.partners[place]])
            heading = _("Swapped in round {round} with post {number}").format(
                round=boundary.event_rounds[place], number=partner.number
            )
            entries.insert(0, framed(column(text(heading, "heading"), _shortened(partner), spacing=3)))
        self.neighbours.setWidget(framed(column(*entries, STRETCH, spacing=12)))
