"""The tables of a project file, as the newest migration leaves them."""

from sqlalchemy import JSON, Boolean, Column, ForeignKey, Integer, LargeBinary, MetaData, Table, Text

metadata = MetaData()

# Small single values, such as the current run.
properties = Table(
    "properties",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", JSON, nullable=False),
)

# An import is invisible until `count` is set. Until then `touched` shows whether its writer is alive.
imports = Table(
    "imports",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("token", Text, nullable=False),
    Column("first_number", Integer, nullable=False),
    Column("count", Integer),
    Column("touched", Integer, nullable=False),
    Column("source", JSON),
)

# `cells` is the row as it came: a JSON array from a table, or the object itself from a JSON file.
posts = Table(
    "posts",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("cells", Text, nullable=False),
)

# Append-only. Undo and redo are entries too, so a position names the labels of one moment for good.
log = Table(
    "log",
    metadata,
    Column("position", Integer, primary_key=True),
    Column("action", Text, nullable=False),
    Column("details", JSON, nullable=False),
    Column("time", Text, nullable=False),
)

# Arrays in NumPy's npz format, named by their hash, so that runs on one corpus share one text transform.
arrays = Table(
    "arrays",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)

runs = Table(
    "runs",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("token", Text, nullable=False),
    Column("method", Text, nullable=False),
    Column("settings", JSON, nullable=False),
    Column("seed", Integer, nullable=False),
    Column("log_position", Integer, nullable=False),
    Column("post_count", Integer, nullable=False),
    Column("summary", JSON, nullable=False),
    Column("version", Text, nullable=False),
    Column("time", Text, nullable=False),
    # False for a background run, which the next run replaces.
    Column("kept", Boolean, nullable=False),
    sqlite_autoincrement=True,
)

# A run's transform, filter and trace.
run_parts = Table(
    "run_parts",
    metadata,
    Column("run_id", ForeignKey("runs.id", ondelete="CASCADE"), primary_key=True),
    Column("name", Text, primary_key=True),
    Column("digest", ForeignKey("arrays.digest"), nullable=False),
)

# `strata` holds every post's stratum, and so its frozen decision. `sample` lists [number, stratum] in coding order.
audits = Table(
    "audits",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("token", Text, nullable=False),
    Column("run_id", ForeignKey("runs.id")),
    Column("log_position", Integer, nullable=False),
    Column("definition", Text, nullable=False),
    Column("seed", Integer, nullable=False),
    Column("time", Text, nullable=False),
    Column("sizes", JSON, nullable=False),
    Column("sample", JSON, nullable=False),
    Column("decisions_digest", Text, nullable=False),
    Column("strata", LargeBinary, nullable=False),
)

# Apart from the log, so that no filter can learn from them. The analyst herself is the coder "".
answers = Table(
    "answers",
    metadata,
    Column("audit_id", ForeignKey("audits.id"), primary_key=True),
    Column("coder", Text, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("answer", Text, nullable=False),
)
