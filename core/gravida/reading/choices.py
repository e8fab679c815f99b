"""Everything about reading a file that the user can overrule or be asked. None leaves it to the reader."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any, Literal, Self

from gravida.checks import require_type
from gravida.errors import InputError
from gravida.reading.conditions import Condition, Definition
from gravida.reading.notation import field_and_visit, find_name
from gravida.reading.questions import Answer
from gravida.variables.known import MEASURES
from gravida.variables.variable import Kind

VERSION = 1
DAMAGED = "The saved reading choices are damaged. Make the choices again."


@dataclass(frozen=True)
class ColumnChoices:
    kind: Kind | None = None
    identifier: bool | None = None
    measure: str | None = None
    """A key of MEASURES, or "" for none of them."""
    also: str | None = None
    """A key of MEASURES, where this is a further reading of what another column of a clinic list holds."""
    stands_for: str | None = None
    """In a second cohort or a list: what the model's own file calls this column."""
    unit: str | None = None
    """The unit of bare numbers. A cell that names another is converted to it."""
    model_unit: str | None = None
    """In a second cohort or a list: the unit of the model's own values, where its file stated none."""
    on_scale: bool | None = None
    """Likewise: whether its values are right, though they lie far from those that were expected."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark of numbers, such as 1,234, that the rest of the file leaves in doubt."""
    missing: tuple[str, ...] = ()
    replacements: Mapping[str, str] = field(default_factory=dict)
    """A cell's text, and the text to read in its place ("" for missing)."""
    genuine: tuple[str, ...] = ()
    """Values that look like marks for missing, such as 999 or NA, and are not."""
    stray_text: Literal["missing"] | None = None
    """A rule, not a list of the texts, since a stray text may be somebody's name."""
    impossible: Literal["missing", "keep"] | None = None
    weeks_and_days: bool | None = None
    """Whether 12.3 is 12 weeks and 3 days."""
    from_one: bool | None = None
    """Whether a count of births includes this pregnancy."""
    event: str | None = None
    label: str | None = None
    """Its name in plain words."""
    value_labels: Mapping[str, str] = field(default_factory=dict)
    """A code, and the label to read in its place."""
    unfilled: Literal["missing", "no"] | None = None
    """What a REDCap checkbox means on a form that may never have been opened."""
    uncalculated: Literal["missing"] | None = None
    """What a formula with no result means."""
    level_labels: Mapping[str, str] = field(default_factory=dict)
    """A level, and its name in plain words. Unlike a value label, this changes only what is shown."""

    def over(self, earlier: "ColumnChoices") -> Self:
        """These choices, with the earlier ones for each setting that these leave open. Codes add up."""
        return replace(
            replace(self, **{key: value for key, value in vars(earlier).items() if vars(self)[key] is None}),
            missing=tuple(dict.fromkeys((*earlier.missing, *self.missing))),
            genuine=tuple(dict.fromkeys((*earlier.genuine, *self.genuine))),
            replacements={**earlier.replacements, **self.replacements},
            value_labels={**earlier.value_labels, **self.value_labels},
            level_labels={**earlier.level_labels, **self.level_labels},
        )


@dataclass(frozen=True)
class DataDictionary:
    """What a REDCap project's data dictionary settles, by the names in its raw export."""

    name: str
    fields: Mapping[str, ColumnChoices] = field(repr=False)

    def column(self, name: str) -> ColumnChoices | None:
        return self.fields.get(field_and_visit(name)[0])

    def check(self, headers: Iterable[str]) -> None:
        """Any two projects may share the name of their first field."""
        described = sum(self.column(header) is not None for header in headers)
        if not self.fields or described < min(2, len(self.fields)):
            raise InputError(
                f"{self.name} does not describe this file's columns. "
                "Give the dictionary of the same project, and export raw data, not labels."
            )


@dataclass(frozen=True)
class ReadingChoices:
    sheet: str | None = None
    """A sheet of a workbook, or a file of a zip archive."""
    header_row: int | None = None
    """Counted from 1; 0 for a file with no header."""
    keep_foot: bool = False
    """Whether rows that look like totals or notes are women after all."""
    day_first: bool | None = None
    decimal: Literal[".", ","] | None = None
    visits: Literal["rows", "columns"] | None = None
    """Whether a REDCap export's visits stay as rows, or are set side by side in one row a woman."""
    columns: Mapping[str, ColumnChoices] = field(default_factory=dict)
    sums: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """A new column's name, and the questionnaire items that are added up to make it."""
    encoding: str | None = None
    """Of a text file that is not Unicode, such as "cp1250"."""
    hidden_rows: Literal["read", "skip"] | None = None
    dictionary: DataDictionary | None = None
    """It settles whatever `columns` leaves open."""
    definitions: Mapping[str, Definition] = field(default_factory=dict)
    """A new yes-or-no column's name, and the conditions under which it is yes."""
    optional: frozenset[str] = field(default=frozenset(), compare=False, repr=False)
    """The columns, and the dictionary, that a file need not fit. Any other misfit is a slip of the user's."""

    def column(self, name: str) -> ColumnChoices:
        own = self.own(name)
        if not (described := self.dictionary and self.dictionary.column(name)):
            return own
        return own.over(described)

    def own(self, name: str) -> ColumnChoices:
        """What the user chose for a column, without what the dictionary settles."""
        found = name if name in self.columns else find_name(name, self.columns)
        return ColumnChoices() if found is None else self.columns[found]

    def title(self, name: str) -> str:
        """A column's plain name, or else its own."""
        return (self.column(name).label or "").strip() or name

    def level_title(self, name: str, level: str) -> str:
        labels = self.column(name).level_labels
        return labels.get(find_name(level, labels) or "", "").strip() or level

    def with_column(self, name: str, /, **settings: Any) -> Self:
        changed = {find_name(name, self.columns) or name: replace(self.own(name), **settings)}
        return replace(self, columns={**self.columns, **changed})

    def with_sum(self, name: str, items: Sequence[str]) -> Self:
        """In place of any sum of that name. With no items, it is only taken away."""
        others = {key: given for key, given in self.sums.items() if key != find_name(name, self.sums)}
        return replace(self, sums={**others, name.strip(): tuple(items)} if items else others)

    def define(self, name: str, *conditions: Condition, any_of: bool = False) -> Self:
        """In place of any definition of that name. With no conditions, it is only taken away."""
        require_type(name, str, "In define, the name")
        require_type(list(conditions), list[Condition], "In define, the conditions")
        if not name.strip():
            raise InputError("A defined column needs a name.")
        others = {key: d for key, d in self.definitions.items() if key != find_name(name, self.definitions)}
        plain = tuple(Condition(c.column, c.comparison, c.value) for c in conditions)
        return replace(
            self, definitions=others | ({name.strip(): Definition(plain, any_of)} if plain else {})
        )

    def answer(self, answer: Answer) -> Self:
        """These choices with a question answered. Codes and replacements add to those already given."""
        if answer.setting == "sums":
            return self.with_sum(answer.column, answer.value)
        if not answer.column:
            return replace(self, **{answer.setting: answer.value})
        value, given = answer.value, self.own(answer.column)
        if answer.setting in ("measure", "also"):
            key, _, unit = value.partition(":")
            # A column that was said to be something else keeps neither that meaning nor its unit.
            kept = given.unit if (given.measure or given.also or key) == key else None
            meaning = {"measure": None, "also": None, answer.setting: key}
            return self.with_column(answer.column, **meaning, unit=unit or kept)
        if answer.setting in ("replacements", "value_labels", "level_labels"):
            value = {**getattr(given, answer.setting), **dict(value)}
        elif answer.setting in ("missing", "genuine"):
            value = (*getattr(given, answer.setting), *value)
        return self.with_column(answer.column, **{answer.setting: value})

    def without_values_of(self, identifiers: Iterable[str]) -> Self:
        """The choices are saved, so they may hold nothing from such a column."""
        choices = self
        for header in identifiers:
            if (chosen := self.own(header)) != ColumnChoices():
                choices = choices.with_column(header, **vars(ColumnChoices(identifier=chosen.identifier)))
            for name, definition in choices.definitions.items():
                if any(c.value and find_name(c.column, [header]) for c in definition.conditions):
                    choices = choices.define(name)
        return choices

    def for_another_file(self) -> Self:
        """Where the table lay in one file, and how it spelled the event, say nothing about the next."""
        columns = {name: replace(column, event=None) for name, column in self.columns.items()}
        return replace(self, sheet=None, header_row=None, hidden_rows=None, columns=columns).lenient()

    def lenient(self) -> Self:
        """For choices that have been checked against one file, and may meet another."""
        dictionary = [self.dictionary.name] if self.dictionary else []
        return replace(self, optional=frozenset([*self.columns, *self.definitions, *dictionary]))

    def over(self, earlier: Self) -> Self:
        """These choices, with another file's for each setting of a column that these leave open."""
        # What a fitted model means by a name is not for another file to change.
        fitted = {name: definition for name, definition in earlier.definitions.items() if definition.sources}
        merged = replace(
            self,
            sums={**earlier.sums, **self.sums},
            definitions={**earlier.definitions, **self.definitions, **fitted},
            dictionary=self.dictionary or earlier.dictionary,
        )
        for name, theirs in earlier.for_another_file().columns.items():
            merged = merged.with_column(name, **vars(self.own(name).over(theirs)))
        return merged.lenient()

    def to_json(self) -> dict[str, Any]:
        """Only what was chosen, so that a setting added later leaves old files valid."""
        chosen = _schema().dump_python(self, mode="json", exclude_defaults=True, exclude={"optional"})
        return {"version": VERSION, "columns": {}, **chosen}

    @classmethod
    def from_json(cls, saved: Any) -> "ReadingChoices":
        try:
            settings = {**saved}
            version = settings.pop("version", VERSION)
            restored = _schema().validate_json(json.dumps(settings), strict=True, extra="forbid")
        except (TypeError, ValueError):
            raise InputError(DAMAGED) from None
        if version != VERSION:
            raise InputError("The reading choices come from another version of Gravida. Update Gravida.")
        columns = (
            *restored.columns.values(),
            *(restored.dictionary.fields.values() if restored.dictionary else ()),
        )
        if any(key and key not in MEASURES for column in columns for key in (column.measure, column.also)):
            raise InputError(DAMAGED)
        return restored.lenient()


@cache
def _schema() -> Any:
    from pydantic import TypeAdapter

    return TypeAdapter(ReadingChoices)
