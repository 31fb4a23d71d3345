"""Saves a chart."""

from pathlib import Path

from weibofilter_gui.charts import Chart, chart_format, render
from weibofilter_gui.files.targets import replacing


def write_chart(path: Path, chart: Chart) -> None:
    picture = render(chart, chart_format(path))
    with replacing(path) as file:
        file.write(picture.data)
