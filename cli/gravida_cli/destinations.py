"""Where `--save` and `--report` write: checked before the fit, and written together after it."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gravida.errors import InputError
from gravida.progress import tell
from gravida.reporting.report.document import FILE_NAMES, report_files
from gravida.spec.command_line import command_line
from gravida.spec.results import Results
from gravida.storage.saved.archive import require_analysis_or_nothing
from gravida.storage.saved.files import to_bytes
from gravida.storage.writing import folder_made, require_writable, write_files
from gravida_cli.results import print_analysis
from gravida_cli.status import show_progress


@dataclass(frozen=True)
class Destinations:
    save: str | None
    report: str | None
    inputs: tuple[str, ...]

    @property
    def folder(self) -> Path | None:
        return Path(self.report) if self.report else None

    def check(self) -> None:
        if "" in (self.save, self.report):
            raise InputError("--save and --report each take a path, which cannot be empty.")
        of_report = [self.folder / name for name in FILE_NAMES] if self.folder else []
        # Until the folder is there, a path through it cannot be tried.
        with folder_made(self.folder):
            for path in [Path(self.save), *of_report] if self.save else of_report:
                for file in self.inputs:
                    if _same_file(path, file):
                        raise InputError(f"'{path}' would replace the input '{file}'. Write it elsewhere.")
                require_writable(path)
            if self.save:
                if _place(Path(self.save)) in map(_place, of_report):
                    raise InputError(f"'{self.save}' is one of the report's files. Save under another name.")
                require_analysis_or_nothing(Path(self.save))

    def deliver(self, results: Results, forward: str, as_json: bool) -> None:
        """The results are printed even if they cannot be written."""
        try:
            if (self.save or self.report) and forward in results.analysis.failures:
                raise InputError(f"Nothing was written. {results.analysis.failures[forward]}")
            # First, since printing fails if its reader has gone.
            self._write(results)
        except InputError:
            with suppress(OSError):
                print_analysis(results, as_json)
            raise
        print_analysis(results, as_json)

    def _write(self, results: Results) -> None:
        files = {Path(self.save): to_bytes(results)} if self.save else {}
        if self.folder:
            report = report_files(results, command_line(results.spec), show_progress)
            files |= {self.folder / name: content for name, content in report.items()}
        if files:
            # Again, since a fit can take hours.
            self.check()
            write_files(files, self.folder)
        if self.save:
            kind = results.chosen.model.recipe.name
            tell(f"Saved it to {self.save}, with {kind} to score. It is patient data: keep it as such.")
        if self.report:
            tell(f"Wrote the report to {self.report}. Of its files, predictions.csv is patient data.")


def _same_file(path: Path, other: str) -> bool:
    with suppress(OSError):
        return path.samefile(other)
    return False


def _place(path: Path) -> str:
    """For a file that may not exist yet. Windows and macOS ignore case."""
    return os.path.realpath(path).casefold()
