import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.support import write_texts
from weibofilter_gui import Progress, Project, ProjectError
from weibofilter_gui.store import cache, migrations, schema


def query(path, statement):
    with closing(sqlite3.connect(path)) as connection, connection:
        return connection.execute(statement).fetchall()


def test_the_migrations_build_the_declared_schema(project):
    for name, table in schema.metadata.tables.items():
        assert [column[1] for column in query(project.path, f"PRAGMA table_info({name})")] == table.columns.keys()


def test_a_closed_project_is_one_file(labelled, tmp_path):
    labelled.run()
    labelled.close()
    assert [path.name for path in tmp_path.glob("*.wbf*")] == [labelled.path.name]
    with pytest.raises(ProjectError, match="closed"):
        labelled.labels()


def test_create_never_overwrites(labelled):
    with pytest.raises(ProjectError, match="already exists"):
        Project.create(labelled.path)
    assert len(labelled.labels()) == 20


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_text("text,label\n" * 50), "not a weibofilter project"),
        (lambda path: path.write_bytes(b""), "not a weibofilter project"),
        (lambda path: query(path, "PRAGMA application_id = 1"), "not a weibofilter project"),
        (lambda path: query(path, "PRAGMA user_version = 999"), "newer weibofilter"),
        (lambda path: path.write_bytes(path.read_bytes()[:40_000]), "damaged"),
    ],
)
def test_what_cannot_be_opened_is_explained_and_left_alone(labelled, spoil, message):
    labelled.close()
    spoil(labelled.path)
    before = labelled.path.read_bytes()
    with pytest.raises(ProjectError, match=message):
        Project.open(labelled.path)
    assert labelled.path.read_bytes() == before


def test_a_migration_is_backed_up_and_all_or_nothing(labelled, tmp_path):
    labelled.close()
    version = len(migrations.MIGRATIONS)
    statements = ["CREATE TABLE later (x)", "nonsense"]
    migrations.MIGRATIONS.append(lambda connection: [connection.exec_driver_sql(each) for each in statements])
    try:
        with pytest.raises(ProjectError):
            Project.open(labelled.path)
        statements.pop()
        with Project.open(labelled.path) as upgraded:
            assert len(upgraded.labels()) == 20
    finally:
        migrations.MIGRATIONS.pop()
    assert query(labelled.path, "PRAGMA user_version") == [(version + 1,)]
    (backup,) = tmp_path.glob("*.backup")
    assert query(backup, "PRAGMA user_version") == [(version,)]


def test_during_an_import_others_can_label_and_see_none_of_it(labelled, tmp_path):
    seen = []
    with Project.open(labelled.path) as other:

        def meanwhile(_stage, _fraction):
            other.label({30: "noise"})
            seen.append(len(other.posts()))

        labelled.import_file(write_texts(tmp_path / "big.csv", ["雨"] * 9000), progress=Progress(meanwhile))
        assert set(seen) == {200}
        assert (len(other.posts()), labelled.labels()[30]) == (9200, "noise")


def test_imports_at_once_take_turns(project, tmp_path):
    def add(text):
        with Project.open(project.path) as own:
            own.import_file(write_texts(tmp_path / f"{text}.csv", [text] * 9000))

    with ThreadPoolExecutor() as pool:
        list(pool.map(add, "风雨"))
    assert "".join(post.text for post in project.posts()) in ("风" * 9000 + "雨" * 9000, "雨" * 9000 + "风" * 9000)


def test_the_cache_stays_within_its_bound(labelled, home, monkeypatch):
    monkeypatch.setattr(cache, "MAX_BYTES", 5000)
    for seed in range(8):
        labelled.run(seed=seed)
    assert sum(entry.stat().st_size for entry in (home / "cache").iterdir()) < 6000
