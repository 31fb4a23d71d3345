"""Makes the parts of `apply` on a Dask cluster, whose machines all see the files under the same paths."""

from collections.abc import Mapping
from concurrent.futures import CancelledError
from contextlib import suppress
from pathlib import Path

from weibofilter_gui.errors import InputError, ProjectError
from weibofilter_gui.i18n import _
from weibofilter_gui.progress import Progress
from weibofilter_gui.project.parts import Task, make_part

_CONNECT_SECONDS = 10


def make_parts_on(
    scheduler: str, recipe_bytes: bytes, tasks: Mapping[Path, Task], progress: Progress
) -> list[str | None]:
    """The scheduler gives a dead worker's file to another."""
    try:
        import distributed
    except ImportError:
        raise InputError(
            _('A cluster needs Dask. Install this package with its extra: pip install ".[cluster]"')
        ) from None
    try:
        client = distributed.Client(scheduler, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise InputError(_("No Dask scheduler answers at {address}.").format(address=scheduler)) from error
    with client:
        # A task, because scattered data would die with the worker that held it.
        recipe = client.submit(bytes, recipe_bytes)
        futures = [client.submit(make_part, recipe, task, part, pure=False) for part, task in tasks.items()]
        waiting = set(futures)
        try:
            while waiting:
                progress.report(_("Filtering on the cluster"), 1 - len(waiting) / len(futures))
                with suppress(TimeoutError):
                    done, waiting = distributed.wait(waiting, 0.5, "FIRST_COMPLETED")
                    client.gather(list(done))
            return list(client.gather(futures))
        except (distributed.KilledWorker, CancelledError, OSError, ImportError) as error:
            message = _("The cluster failed: {cause}. Start again to go on with the files that are left.")
            raise ProjectError(message.format(cause=error)) from error
