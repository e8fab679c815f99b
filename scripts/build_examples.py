"""`python scripts/build_examples.py`: fits every example and runs every study, and stores the results."""

from pathlib import Path

import numpy as np

from gravida.cohorts.examples import EXAMPLES
from gravida.storage.ready import examples, studies
from gravida.storage.saved.archive import Archive, unpack
from gravida.studies.runner import STUDIES, run_study

ASSETS = Path(__file__).parents[1] / "assets"


def is_same(new: Archive, old: Archive) -> bool:
    arrays = (np.array_equal(array, old.arrays.get(key, ())) for key, array in new.arrays.items())
    return new.manifest == old.manifest and all(arrays)


def write(asset: str, content: bytes) -> None:
    (ASSETS / asset).write_bytes(content)
    print(f"{asset}: {len(content) / 1000:,.0f} kB", flush=True)


if __name__ == "__main__":
    for name in EXAMPLES:
        packed = examples.pack_fits(examples.unfitted(name).fitted())
        # A zip holds the time of day, so an unchanged one would add megabytes to the history.
        if not is_same(unpack(packed), examples.shipped(name)):
            write(examples.ASSET.format(name), packed)
    for name in STUDIES:
        write(studies.ASSET.format(name), studies.study_json(run_study(name)).encode())
