"""Where `--save` and `--report` write: checked before the fit, and written together after it."""

import os
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gravida.errors import InputError
from gravida.reporting.report.document import FILE_NAMES, report_files
from gravida.reporting.report.subject import Subject
from gravida.storage.archive import require_analysis_or_nothing
from gravida.storage.saved import to_bytes
from gravida.storage.writing import folder_made, require_writable, write_files
from gravida_dashboard.commands.output import tell


@dataclass(frozen=True)
class Destinations:
    save: str | None
    report: str | None
    inputs: tuple[str, ...]

    @property
    def wanted(self) -> bool:
        return bool(self.save or self.report)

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

    def write(self, subject: Subject) -> None:
        files = {Path(self.save): to_bytes(subject.chosen)} if self.save else {}
        if self.folder:
            files |= {self.folder / name: content for name, content in report_files(subject).items()}
        if files:
            # Again, since a fit can take hours.
            self.check()
            write_files(files, self.folder)
        if self.save:
            kind = subject.chosen.model.recipe.kind
            tell(f"Saved {kind} to {self.save}. It is patient data: keep it as such.")
        if self.report:
            tell(f"Wrote the report to {self.report}. Of its files, predictions.csv is patient data.")


def _same_file(path: Path, other: str) -> bool:
    with suppress(OSError):
        return path.samefile(other)
    return False


def _place(path: Path) -> str:
    """For a file that may not exist yet. Windows and macOS ignore case."""
    return os.path.realpath(path).casefold()
