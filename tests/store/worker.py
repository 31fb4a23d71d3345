"""Works on a project for ever, and prints each step once it has been acknowledged. The kill test stops it."""

import random
import sys
from itertools import count
from pathlib import Path

from tests.support import made_up_posts, write_texts
from weibofilter_gui import Project

IMPORT_SIZE = 9000

if __name__ == "__main__":
    path, step, seed = Path(sys.argv[1]), sys.argv[2], int(sys.argv[3])
    chance, texts = random.Random(seed), list(made_up_posts())
    with Project.open(path) as project:
        for turn in count():
            if step == "label":
                number, label = chance.randint(21, 200), chance.choice(["keep", "noise"])
                print("labelling", number, label, flush=True)
                project.label({number: label})
            elif step == "import":
                rows = [f"{seed} {turn}", *chance.choices(texts, k=IMPORT_SIZE - 1)]
                project.import_file(write_texts(path.with_name("more.csv"), rows))
            elif step == "run":
                project.run(seed=turn)
            else:
                project.export(path.with_name(f"out.{chance.choice(['csv', 'xlsx', 'jsonl', 'parquet'])}"), "all")
            print("done", flush=True)
