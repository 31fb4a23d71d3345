"""Damaged files and rules give a clear error or a result, never a crash. `FUZZ_ROUNDS` lengthens the run."""

import gzip
import json
import os
import random
import zipfile
from contextlib import suppress
from io import BytesIO

import pytest

from tests.support import made_up_posts, write_csv
from weibofilter_gui import InputError, Project
from weibofilter_gui.rules.rule import Rule

ROUNDS = int(os.environ.get("FUZZ_ROUNDS", "25"))
PIECES = [*'"\\,;\t\r\n{}[]:-“”\0\ufeff<>*^$ ', "\\ud83d", "null", "NaN", "1e999", '{"$a":{}}', '""', "text", "9" * 30]


def mutated(data, chance):
    data = bytearray(data)
    for _each in range(chance.randint(1, 4)):
        at, other = (chance.randrange(len(data) + 1) for _place in range(2))
        put = chance.choice([chance.choice(PIECES).encode(), chance.randbytes(1), data[other : other + 30], b""])
        data[at : at + chance.choice([0, 1, len(put), len(put), 20])] = put
    return bytes(data)


def mutated_inside(data, chance):
    """A zip's checksums would turn nearly every change into the same error."""
    changed, source = BytesIO(), zipfile.ZipFile(BytesIO(data))
    with zipfile.ZipFile(changed, "w") as target:
        for name in source.namelist():
            target.writestr(name, mutated(source.read(name), chance) if "sheet1" in name else source.read(name))
    return changed.getvalue()


@pytest.mark.parametrize("name", ["a.csv", "a.txt", "a.csv.gz", "a.jsonl", "a.json", "a.xlsx", "a.parquet"])
def test_readers(project, tmp_path, name):
    rows = [[number, text, "2024-08-12 17:00"] for number, text in enumerate(made_up_posts(4))]
    project.import_file(write_csv(tmp_path / "in.csv", [["id", "text", "time"], *rows]))
    path, chance = tmp_path / name, random.Random(name)
    if name == "a.json":
        path.write_text(json.dumps({"weibo": [{"id": {"$n": 1}, "text": row[1], "user": {"id": 1}} for row in rows]}))
    elif name == "a.txt":
        path.write_text("\n".join(row[1] for row in rows), encoding="gb18030")
    else:
        project.export(path, "all", columns=["id", "text", "time"])
    sound, imported = path.read_bytes(), 0
    for number in range(ROUNDS):
        data = mutated_inside(sound, chance) if name == "a.xlsx" and number % 2 else mutated(sound, chance)
        path.write_bytes(
            gzip.compress(mutated(gzip.decompress(sound), chance)) if ".gz" in name and number % 2 else data
        )
        with Project.temporary() as fresh, suppress(InputError):
            imported += fresh.import_file(path).posts == len(fresh.posts()) or pytest.fail("posts were lost")
            fresh.export(tmp_path / f"out.{chance.choice(['csv', 'xlsx', 'jsonl', 'parquet'])}", "all")
    assert imported < ROUNDS or name == "a.txt"


def test_the_rule_parser(labelled):
    chance, parsed = random.Random(0), 0
    for _round in range(8 * ROUNDS):
        text = mutated('领券 "私 信" -求助 nba'.encode(), chance).decode(errors="surrogateescape")
        with suppress(InputError):
            parsed += Rule.parse(text) == labelled.preview_rule(text).rule
    assert parsed
