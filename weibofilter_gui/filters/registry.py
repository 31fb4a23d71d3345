"""The list of methods. An entry here is all that the window, the command line and `Project` need."""

import pkgutil
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from weibofilter_gui.errors import InputError
from weibofilter_gui.filters.settings import Setting
from weibofilter_gui.i18n import N_, _

SEED = Setting("seed", int, N_("Random seed"), default=0, maximum=2**32 - 1)
AS_PUBLISHED = Setting("as_published", bool, N_("Follow the paper exactly"), default=False)
# These two shape what a method is given. All other settings go to its estimator.
SAMPLE_SIZE = Setting("sample_size", int, N_("Unlabelled texts to learn from (0 for all)"), default=20_000, minimum=0)
FREQUENCY_THRESHOLD = Setting("frequency_threshold", int, N_("Keep n-grams more frequent than"), default=1, minimum=0)


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    estimator: str
    # The name of the representation that it learns on, by default and as published.
    space: str
    published_space: str
    settings: tuple[Setting, ...]

    def estimator_type(self) -> Any:
        return pkgutil.resolve_name(f"weibofilter_gui.filters.{self.estimator}")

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
        FREQUENCY_THRESHOLD,
    ),
)

METHODS = {method.name: method for method in (PSVM_KNN,)}
DEFAULT_METHOD = PSVM_KNN.name


def find_method(name: str) -> Method:
    if name not in METHODS:
        raise InputError(
            _("There is no method {name!r}. Choose from: {names}.").format(name=name, names=", ".join(METHODS))
        )
    return METHODS[name]
