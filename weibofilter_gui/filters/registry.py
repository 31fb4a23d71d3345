"""The list of methods. An entry here is all that the window, the command line and `Project` need."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

from weibofilter_gui.errors import InputError
from weibofilter_gui.filters.settings import Setting
from weibofilter_gui.i18n import N_, _
from weibofilter_gui.parallel import load

SEED = Setting("seed", int, N_("Random seed"), default=0, maximum=2**32 - 1)
AS_PUBLISHED = Setting("as_published", bool, N_("Follow the paper exactly"), default=False)
# These three shape what a method is given. All other settings go to its estimator.
SAMPLE_SIZE = Setting("sample_size", int, N_("Unlabelled texts to learn from (0 for all)"), default=20_000, minimum=0)
MOST_LABELS = Setting("most_labels", int, N_("Most labels to learn from (0 for all)"), default=100_000)
FREQUENCY_THRESHOLD = Setting("frequency_threshold", int, N_("Keep n-grams more frequent than"), default=1, minimum=0)

# The representation of the rule learners: which of the lexicon's words a text holds.
WORDS = "words"


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    # What it is, to follow "classified by" in a report.
    description: str
    estimator: str
    # The name of the representation that it learns on, by default and as published.
    space: str
    published_space: str
    settings: tuple[Setting, ...]

    def estimator_type(self) -> Any:
        return load(f"weibofilter_gui.filters.{self.estimator}")

    def make_estimator(self, settings: Mapping[str, Any], seed: int) -> Any:
        estimator = self.estimator_type()(random_state=seed)
        return estimator.set_params(**{name: settings[name] for name in estimator.get_params() if name in settings})

    def resolve(self, given: Mapping[str, object]) -> dict[str, Any]:
        """A checked value for every setting, so that a run's record does not depend on later defaults."""
        by_name = {setting.name: setting for setting in self.settings}
        for name in given.keys() - by_name.keys():
            message = _("{method} has no setting {name!r}. It has: {names}.")
            raise InputError(message.format(method=self.name, name=name, names=", ".join(by_name)))
        values = {name: by_name[name].parse(value) for name, value in given.items()}
        as_published = bool(values.get(AS_PUBLISHED.name))
        return {name: setting.default_for(as_published) for name, setting in by_name.items()} | values


PSVM_KNN = Method(
    name="psvm-knn",
    title="pSVM-kNN",
    description=N_("a linear SVM that learns again from a kNN vote on its boundary (Tu et al., 2019)"),
    estimator="psvm_knn:PSVMKNN",
    space="blend",
    published_space="unit-counts",
    settings=(
        AS_PUBLISHED,
        Setting("C", float, N_("Cost of an error on a label"), default=2.0, published=1.0, minimum=1e-6),
        Setting("keep_cost", float, N_("Weight of keep labels"), default=1.0, minimum=1e-6),
        Setting("noise_cost", float, N_("Weight of noise labels"), default=1.0, published=1.5, minimum=1e-6),
        Setting("pseudo_cost", float, N_("Weight of pseudo-labels"), default=0.5, published=1.0, minimum=1e-6),
        Setting("n_neighbors", int, N_("Neighbours that vote"), default=5, minimum=1, maximum=100),
        Setting("band", str, N_("Part of the margin to label"), default="outer", choices=("outer", "inner", "all")),
        Setting("voters", str, N_("Who votes"), default="labels", published="all", choices=("labels", "all")),
        Setting("max_rounds", int, N_("Most rounds"), default=10, published=50, minimum=0, maximum=200),
        SAMPLE_SIZE.when_published(5_000),
        replace(MOST_LABELS, default=5_000),
        FREQUENCY_THRESHOLD,
    ),
)


def _rule_method(name: str, title: str, description: str, estimator: str, *settings: Setting) -> Method:
    classes = "either", "keep", "noise", "both"
    shared = (
        Setting("rules_for", str, N_("Class to learn rules for"), default="either", published="keep", choices=classes),
        Setting("max_rules", int, N_("Most rules (0 for no pruning)"), default=40, published=0, maximum=1000),
        Setting("max_length", int, N_("Most words in a rule"), default=3, minimum=1, maximum=6),
    )
    return Method(
        name,
        title,
        description,
        f"rule_learners:{estimator}",
        WORDS,
        WORDS,
        (AS_PUBLISHED, *shared, *settings, SAMPLE_SIZE),
    )


_BRANCHES = Setting(
    "max_branches", int, N_("Most branches at each word"), default=5, published=10, minimum=1, maximum=50
)
_MIN_GAIN = Setting("min_gain", float, N_("Least gain for a word"), default=0.7, minimum=0.01)
ENTROPY_RULES = _rule_method(
    "entropy-rules",
    N_("Entropy rules"),
    N_("keyword rules learned by entropy and annealing (Mo et al., 2012)"),
    "EntropyRules",
    _BRANCHES,
    Setting("min_support", int, N_("Fewest texts for a rule"), default=2, published=5, minimum=1),
    Setting("temperature", float, N_("Annealing temperature (0 for none)"), default=1.0),
    Setting("smoothing", float, N_("Favour for broad words"), default=0.05, published=0.0, maximum=10),
)
FOIL = _rule_method("foil", "FOIL", N_("keyword rules learned by FOIL"), "FOIL", _MIN_GAIN)
CPAR = _rule_method(
    "cpar",
    "CPAR",
    N_("keyword rules learned by CPAR"),
    "CPAR",
    _MIN_GAIN,
    _BRANCHES,
    Setting("similarity", float, N_("Share of the best gain that branches"), default=0.99, maximum=1),
    Setting("decay", float, N_("Weight left to a covered text"), default=2 / 3, maximum=0.95),
    Setting("stop_share", float, N_("Stop at this share of the weight"), default=0.05, maximum=1),
    Setting("best_rules", int, N_("Rules of each class that vote"), default=5, minimum=1),
)


def _transductive(name: str, title: str, description: str, estimator: str, *settings: Setting) -> Method:
    shared = (
        AS_PUBLISHED,
        Setting("alpha", float, N_("Regularisation"), default=0.005, published=0.001, minimum=1e-9),
        Setting(
            "unlabelled_weight", float, N_("Weight of the unlabelled posts"), default=0.2, published=1.0, minimum=1e-9
        ),
        Setting("positive_fraction", float, N_("Share of noise (0 to estimate it)"), default=0.0, maximum=1),
        Setting("switching", str, N_("Pairs to swap at a time"), default="multi", choices=("multi", "pair")),
        Setting("balanced", bool, N_("Weigh both classes of labels alike"), default=True, published=False),
    )
    return Method(
        name, title, description, f"tsvm:{estimator}", "blend", "unit-counts", (*shared, *settings, *_FEATURES)
    )


_FEATURES = SAMPLE_SIZE, MOST_LABELS, FREQUENCY_THRESHOLD
_PRUNING = (
    Setting("n_neighbors", int, N_("Neighbours that vote"), default=3, minimum=1, maximum=100),
    Setting("agreement", float, N_("Lead that makes a post far"), default=1.0, maximum=1),
    Setting("stand_ins", int, N_("Pruned posts that stand for the rest"), default=2000, published=0),
    Setting("correct_fraction", bool, N_("Correct the share of noise for pruning"), default=True, published=False),
)
TSVM = _transductive("tsvm", "TSVM", N_("a transductive linear SVM"), "TSVM")
KNN_TSVM = _transductive("knn-tsvm", "kNN-TSVM", N_("a transductive linear SVM with kNN pruning"), "KNNTSVM", *_PRUNING)
K2TSVM = _transductive(
    "k2tsvm",
    "k2TSVM",
    N_("a transductive linear SVM with pruning of k-means clusters"),
    "K2TSVM",
    *_PRUNING,
    Setting("n_clusters", int, N_("Clusters (0 for the root of the count)"), default=0, maximum=10_000),
    Setting("outlier_share", float, N_("Share of outliers to leave out"), default=0.02, published=0.0, maximum=0.5),
)
SVM = Method(
    "svm",
    "SVM",
    N_("a linear SVM"),
    "baselines:SVM",
    "blend",
    "unit-counts",
    (AS_PUBLISHED, Setting("C", float, N_("Cost of an error on a label"), default=1.0, minimum=1e-6), *_FEATURES),
)
NB = Method(
    "nb",
    N_("Naive Bayes"),
    N_("multinomial naive Bayes"),
    "baselines:NB",
    "unit-counts",
    "counts",
    (AS_PUBLISHED, Setting("smoothing", float, N_("Smoothing"), default=0.1, published=1.0, minimum=1e-6), *_FEATURES),
)

AUTO = Method(
    "auto",
    N_("Auto"),
    N_("a semi-supervised linear model over character n-grams and latent vectors of the corpus"),
    "auto:Auto",
    "blend",
    "blend",
    (
        Setting("C", float, N_("Cost of an error on a label"), default=1.5, minimum=1e-6),
        Setting("word_weight", float, N_("Weight of the words that tell the classes apart"), default=0.25, maximum=10),
        Setting("n_neighbors", int, N_("Neighbours that vote"), default=5, minimum=1, maximum=100),
        replace(SAMPLE_SIZE, default=10_000),
        MOST_LABELS,
        FREQUENCY_THRESHOLD,
    ),
)

METHODS = {
    method.name: method for method in (AUTO, PSVM_KNN, TSVM, KNN_TSVM, K2TSVM, ENTROPY_RULES, FOIL, CPAR, SVM, NB)
}
DEFAULT_METHOD = AUTO.name


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise InputError(
            _("There is no method {name!r}. Choose from: {names}.").format(name=name, names=", ".join(METHODS))
        )
    return METHODS[name]
