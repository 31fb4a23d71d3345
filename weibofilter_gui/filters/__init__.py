"""The methods, each a scikit-learn estimator: classes 0 (keep) and 1 (noise), and -1 for unlabelled."""

from typing import Any

from weibofilter_gui.filters.registry import DEFAULT_METHOD, METHODS

__all__ = ["DEFAULT_METHOD", "METHODS"]


def __getattr__(name: str) -> Any:
    """Offer each estimator by its name, without making the window wait for scikit-learn to load."""
    for method in METHODS.values():
        if method.estimator.endswith(f":{name}"):
            return method.estimator_type()
    raise AttributeError(name)
