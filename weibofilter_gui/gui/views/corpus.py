"""The Corpus view."""

from weibofilter_gui.gui.session import Session
from weibofilter_gui.gui.views.corpus_groups import GroupsPage
from weibofilter_gui.gui.views.corpus_posts import PostsPage
from weibofilter_gui.gui.views.corpus_threshold import ThresholdSlider
from weibofilter_gui.gui.views.view import PagedView
from weibofilter_gui.i18n import _


class CorpusView(PagedView):
    def __init__(self, session: Session) -> None:
        self.posts, self.groups = PostsPage(session), GroupsPage(session)
        super().__init__(session, {_("Posts"): self.posts, _("Near-copies"): self.groups})
        self.threshold = ThresholdSlider(session)
        self.top.addWidget(self.threshold)
