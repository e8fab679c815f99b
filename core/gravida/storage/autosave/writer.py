"""Writing one tab's work to its folder as it changes, and reading it back."""

import json
import shutil
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import copy_context
from dataclasses import asdict, dataclass, field
from functools import partial
from pathlib import Path
from secrets import token_hex
from threading import Lock
from typing import Any, Self
from zipfile import ZIP_STORED

from gravida.cohorts.cohort import Cohort
from gravida.errors import InputError
from gravida.models.fitting import Deferred
from gravida.reading.notation import find_name
from gravida.reading.table import Table, Untyped
from gravida.spec.fits import Fit
from gravida.spec.history import History
from gravida.spec.keys import layout_key
from gravida.spec.run import Run
from gravida.spec.serialising import as_json, from_json
from gravida.spec.spec import Fitting, Source
from gravida.spec.store import MOST_KEPT, Store
from gravida.storage.autosave import kept
from gravida.storage.autosave.deidentifying import discreet, mothers, withheld_from
from gravida.storage.autosave.kept_table import restore_table, store_table, stray_notes
from gravida.storage.saved.analysis_layout import restore_run
from gravida.storage.saved.archive import Archive, damage_explained, pack, unpack
from gravida.storage.saved.fit_layout import restore_fit, store_fit
from gravida.storage.writing import write_files
from gravida.validation.analysis import ValidatedModel

SAVED = "saved.gravida"
_ONE_TAB_AT_A_TIME = Lock()


@dataclass(frozen=True, eq=False)
class Reopened:
    autosave: "Autosave"
    history: History
    store: Store
    example: str
    asked: Fitting | None
    """A fit that was under way."""


@dataclass(eq=False)
class Autosave:
    name: str = ""
    """That of the folder, once there is one."""
    problem: str = ""
    """Why the work is not on disk."""
    _record: dict[str, Any] | None = None
    """As this tab last saw it. If another has changed it since, this tab goes on in a copy."""
    _written: dict[str, object] = field(default_factory=dict)
    """By a file's name, what tells whether it is up to date."""

    @property
    def folder(self) -> Path:
        return kept.folder() / self.name

    def branch(self) -> Self:
        """For work that starts from this one, and leaves it as it is."""
        return type(self)(self.name)

    def keep(self, history: History, run: Run, example: str, asked: Fitting | None) -> None:
        analysis, cohort, source = run.attempt("analysis"), run.attempt("cohort"), run.spec.source
        assert source is not None
        models, outcome = len(analysis.models) if analysis else 0, cohort.outcome_title if cohort else ""
        record = {
            "version": kept.VERSION,
            "summary": asdict(kept.Summary(source.name, outcome, models, bool(asked))),
            "example": example,
            "asked": asked and as_json(asked),
            "history": as_json(discreet(history, run.attempt("table"))),
        }
        with _ONE_TAB_AT_A_TIME, self._writing():
            if self._write_record(record):
                self._later(partial(self._write_tables, history, run))
                self.keep_fits(run)

    def keep_fits(self, run: Run) -> None:
        self._later(partial(self._write_fits, run))

    def keep_saved(self, packed: Callable[[], bytes]) -> None:
        """The saved analysis that the work began as, which stands in for its files."""
        self._later(lambda: write_files({self.folder / SAVED: packed()}))

    def keep_page(self, page: str) -> None:
        if self._written.get(kept.PAGE) != (self.name, page):
            self._written[kept.PAGE] = (self.name, page)
            self._later(lambda: write_files({self.folder / kept.PAGE: page.encode()}))

    def _later(self, write: Callable[[], None]) -> None:
        def attempt() -> None:
            if self.name and self.folder.is_dir():
                with self._writing():
                    write()

        # As the person whose work it is.
        kept.WRITER.submit(copy_context().run, attempt)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            self.problem = str(error)
        except Exception as error:
            # Her work goes on. A library's message may quote a patient's values, so only the type is told.
            self.problem = f"{getattr(error, 'strerror', None) or type(error).__name__}."

    def _write_record(self, record: dict[str, Any]) -> bool:
        """False where nothing has changed here, and the folder has become another tab's."""
        if not self.name:
            # An example that is opened again is not listed twice.
            self.name = next((k.name for k in kept.listing() if _same_work(k.name, record)), "")
            self._record = kept.read_record(self.name) if self.name else None
        on_disk = kept.read_record(self.name) if self.name else None
        self.problem = ""
        if on_disk and record in (self._record, on_disk):
            self._record = record
            return record == on_disk
        if on_disk is None or on_disk != self._record:
            self._move_to_a_copy()
        write_files({self.folder / kept.RECORD: json.dumps(record).encode()})
        self._record = record
        return True

    def _move_to_a_copy(self) -> None:
        earlier, new = self.folder.glob("*.*") if self.name else (), kept.folder() / token_hex(8)
        kept.folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        new.mkdir(mode=0o700)
        self.name = new.name
        for path in (path for path in earlier if path.suffix in (".table", ".fit", ".gravida")):
            with suppress(FileNotFoundError):
                shutil.copy2(path, new)

    def _write_tables(self, history: History, run: Run) -> None:
        in_hand, hers = [], mothers(history)
        hidden: dict[str, bool] = {}
        for source, step in ((run.spec.source, "table"), (run.second_source, "second_table")):
            if source and source.digest and (table := run.attempt(step)) is not None:
                in_hand.append(path := self.folder / f"{layout_key(source)}.table")
                self._write_table(path, table, withheld := withheld_from(table, history))
                hidden |= {h: marked for h, marked in withheld.items() if marked or find_name(h, hers)}
        needed = {layout_key(source) for source in _sources(history)}
        for path in [*self.folder.glob("*.table")]:
            if path.stem not in needed:
                path.unlink()
            elif path not in in_hand:
                self._withhold_in_earlier(path, hidden)

    def _write_fits(self, run: Run) -> None:
        for key in (run.attempt("fit_keys") or {}).values():
            fit, path = run.store.get("fit", key), self.folder / f"{key}.fit"
            was_read = isinstance(fit, ValidatedModel) and isinstance(fit.model.training, Deferred)
            # A model that failed, or had moved with the software, may have been fitted again.
            if fit and not (path.exists() and (was_read or self._written.get(path.name) == id(fit))):
                # Risks hardly compress, and trying would hold up the page.
                write_files({path: pack(store_fit(fit), ZIP_STORED)})
                self._written[path.name] = id(fit)
        latest_first = sorted(self.folder.glob("*.fit"), key=lambda path: -path.stat().st_mtime)
        for path in latest_first[MOST_KEPT["fit"] :]:
            path.unlink()

    def _write_table(self, path: Path, table: Table, withheld: dict[str, bool]) -> None:
        left_out = (withheld, stray_notes(table))
        if not path.exists() or left_out != self._written.get(path.name, (table.untyped.withheld, {})):
            write_files({path: pack(store_table(table.untyped, *left_out))})
            self._written[path.name] = left_out

    def _withhold_in_earlier(self, path: Path, hidden: dict[str, bool]) -> None:
        """A table that is kept for Undo was written before she said that these columns identify a woman."""
        if self._written.get(path.name) == hidden:
            return
        try:
            earlier = self._read_table(path.stem)
        except InputError:
            path.unlink()
            return
        found = {header: hidden[n] for n in hidden if (header := find_name(n, earlier.layout.cells))}
        if (withheld := found | dict(earlier.withheld or {})) != earlier.withheld:
            write_files({path: pack(store_table(earlier, withheld, {}))})
        self._written[path.name] = hidden

    def _read(self, file: str) -> Archive:
        """A name tells the content, so a copy of the work can go on when its original is deleted."""
        copies = (self.folder / file, *kept.folder().glob(f"*/{file}"))
        return unpack(next(filter(Path.exists, copies)).read_bytes())

    def _read_table(self, key: str) -> Untyped:
        try:
            with damage_explained():
                return restore_table(self._read(f"{key}.table"))
        except InputError:
            raise InputError(
                "The kept copy of this file is damaged or gone. Upload the file again."
            ) from None

    def _read_fit(self, key: str, cohort: Cohort) -> Fit | None:
        """A damaged one is as good as not fitted."""
        with suppress(InputError), damage_explained():
            return restore_fit(self._read(f"{key}.fit"), cohort)
        return None


def reopen(name: str) -> Reopened:
    if name not in (work.name for work in kept.listing()):
        raise InputError("That work has been deleted.")
    with damage_explained():
        record = kept.read_record(name) or {}
        history = from_json(History, record["history"])
        autosave, store = Autosave(name, _record=record), Store()
        if (saved := autosave.folder / SAVED).exists():
            store.stand_ins |= restore_run(unpack(saved.read_bytes())).store.stand_ins
        for suffix, read in ((".table", autosave._read_table), (".fit", autosave._read_fit)):
            store.stand_ins |= {
                path.stem: partial(read, path.stem) for path in autosave.folder.glob(f"*{suffix}")
            }
        asked = record["asked"] and from_json(Fitting, record["asked"])
        return Reopened(autosave, history, store, record["example"], asked)


def _same_work(name: str, record: dict[str, Any]) -> bool:
    other = kept.read_record(name)
    return bool(other and other["history"]["specs"] == record["history"]["specs"])


def _sources(history: History) -> list[Source]:
    runs = [Run(spec, Store()) for spec in (*history.specs, history.fitted) if spec]
    return [source for run in runs for source in (run.spec.source, run.second_source) if source]
