"""Running a saved spec afresh, on the very files that it was first run on."""

from collections.abc import Sequence
from dataclasses import replace
from hashlib import sha256

import numpy as np

from gravida.errors import InputError
from gravida.models.splits import DateSplit
from gravida.spec.fits import women_digest
from gravida.spec.results import Results
from gravida.spec.run import Run
from gravida.spec.store import Store
from gravida.wording import quoted


def on_its_files(saved: Run, files: Sequence[tuple[str, bytes]]) -> Run:
    """`files` are names and contents, in any order. A file is known by its content, whatever its name."""
    spec, by_digest = saved.spec, {sha256(content).hexdigest(): (name, content) for name, content in files}
    assert spec.source is not None
    if not spec.source.digest:
        spec = replace(spec, source=replace(spec.source, digest=next(iter(by_digest))))
    sources = {source.digest: source for source in (spec.source, spec.second) if source}
    lacking = [quoted(source.name) for digest, source in sources.items() if digest not in by_digest]
    if strangers := [quoted(name) for digest, (name, _) in by_digest.items() if digest not in sources]:
        theirs = (
            f"that of the saved analysis's {' or '.join(lacking)}"
            if lacking
            else "every file of the saved analysis"
        )
        raise InputError(
            f"The content of {strangers[0]} differs from {theirs}. To analyse it, use `gravida validate`."
        )
    if lacking:
        raise InputError(f"This analysis also needs its file {lacking[0]}.")
    again = Run(spec, Store({digest: content for digest, (_, content) in by_digest.items()}))
    again.check()
    if not (saved.spec.source and saved.spec.source.digest):
        _require_the_same(saved, again, quoted(files[0][0]))
    return again


def _require_the_same(saved: Run, again: Run, file: str) -> None:
    """Format 1 names no column of dates or of mothers, so even its own file may not be enough."""
    then, now = saved.cohort, again.cohort
    assert then is not None
    assert now is not None
    if women_digest(replace(then, mothers=None)) != women_digest(replace(now, mothers=None)):
        raise InputError(
            f"The women in {file} differ from those of the saved analysis. "
            "To analyse them, use `gravida validate`."
        )
    lacks_dates = isinstance(again.spec.fitting.split, DateSplit) and now.dates is None
    if lacks_dates or again.women != saved.women:
        unsaid, option = ("dates", "--date") if lacks_dates else ("mothers", "--mother")
        raise InputError(
            f"{file} has the same values, but the saved analysis does not say how its {unsaid} were found. "
            f"Use `gravida validate` with {option}."
        )


def largest_change(saved: Results, again: Results) -> float:
    """In any held-out risk. A model that is gone, or was tested on other women, counts as 1."""

    def risks(results: Results) -> list[np.ndarray]:
        tested = (*results.screeners, *([results.external.screener] if results.external else []))
        return [screener.held_out.risk for screener in tested if screener.scale == "risk"]

    before, after = risks(saved), risks(again)
    if [risk.shape for risk in before] != [risk.shape for risk in after]:
        return 1.0
    return max(float(np.abs(old - new).max()) for old, new in zip(before, after, strict=True))
