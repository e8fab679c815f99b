"""Yes-or-no columns that are worked out from conditions on others."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from gravida.arrays import Floats, Ints
from gravida.errors import InputError
from gravida.reading.choices import ColumnChoices, ReadingChoices
from gravida.reading.columns.column import Column, read_column
from gravida.reading.columns.comparisons import holds, limit_as_read
from gravida.reading.columns.numbers import Conventions
from gravida.reading.conditions import Condition, Definition
from gravida.reading.formats.grid import TEXT
from gravida.reading.headers import read_header
from gravida.reading.notation import find_name
from gravida.reading.questions import Answer, Change, Question
from gravida.variables.known import MEASURES
from gravida.variables.variable import Variable
from gravida.wording import in_rows, listed, quoted

# Stray stops, spaces, tags and terminal colours. A plus or a minus may be meant.
_DEBRIS = re.compile(r"<[a-z/][^>]*>|\x1b\[[\d;]*m|[\s.,;:*_`]")


@dataclass(frozen=True, eq=False)
class Definer:
    choices: ReadingChoices
    rows: Ints
    conventions: Conventions

    def derive(self, given: Mapping[str, Column]) -> dict[str, Column]:
        """Each definition whose columns are there. One may use another, in any order."""
        made: dict[str, Column] = {}
        for _ in self.choices.definitions:
            for name, definition in self.choices.definitions.items():
                columns = {**given, **made}
                if name in made or not all(found := self.find_sources(definition, columns)):
                    continue
                if not (own := find_name(name, given)) or pd.isna(given[own].values).all():
                    made[own or name] = self._column(
                        own or name, definition, [columns[n] for n in found if n]
                    )
                elif name not in self.choices.optional:
                    raise InputError(f"The file already has a column {quoted(name)}. Define another name.")
        return made

    def find_sources(self, definition: Definition, columns: Mapping[str, Column]) -> list[str | None]:
        """Each condition's column: by what the user said, by name, or as the same known variable."""
        said = {chosen.stands_for: header for header, chosen in self.choices.columns.items()}
        found = [find_name(said.get(c.column, c.column), columns) for c in definition.conditions]
        for place, source in enumerate(definition.sources):
            alike = [name for name, c in columns.items() if c.variable.measure == source.measure != ""]
            found[place] = found[place] or (alike[0] if len(alike) == 1 else None)
        return found

    def _column(self, name: str, definition: Definition, sources: Sequence[Column]) -> Column:
        variable = Variable(name, "binary", measure=self._measure(name))
        if definition.sources:
            sources = [self._read_as(*pair) for pair in zip(definition.sources, sources, strict=True)]
        questions = tuple(question for source in sources for question in source.questions)
        for condition, source in zip(definition.conditions, sources, strict=True):
            questions += tuple(self._near_misses(condition, source))
        try:
            truths = [self._truth(*pair) for pair in zip(definition.conditions, sources, strict=True)]
        except InputError as error:
            truths = [np.full(len(self.rows), np.nan)]
            empty = [f"{quoted(s.variable.name)} is empty." for s in sources if pd.isna(s.values).all()]
            why = empty[0] if empty else error
            questions += (Question("definition", name, f"{quoted(name)} cannot be defined. {why}"),)
        # One yes settles "any", and one no settles "all", whatever else is unknown.
        settling = float(definition.any_of)
        unsettled = np.where(np.isnan(truths).any(axis=0), np.nan, 1 - settling)
        values = np.where(np.equal(truths, settling).any(axis=0), settling, unsettled)
        cells = np.array(["no", "yes", ""], object)[np.nan_to_num(values, nan=2).astype(int)]
        faults = {}
        for source in sources:
            for at in (at for at in source.faults if np.isnan(values[at])):
                faults[at] = f"in {quoted(source.variable.name)}, {source.faults[at]}"
                # Whoever reads these cells for a new woman must meet the fault, and not a gap.
                cells[at] = f"{source.variable.name}: {source.cells[at] if source.cells else 'unreadable'}"
        return Column(
            variable,
            pa.array(cells, TEXT),
            values,
            (Change(name, f"Defined as yes where {definition}", int(np.nansum(values))),),
            questions,
            faults,
            spellings=("no", "yes"),
            made_from=tuple(source.variable for source in sources),
        )

    def _near_misses(self, condition: Condition, source: Column) -> Iterator[Question]:
        """A level such as "first." would otherwise count as not "first", and nobody would know."""
        name, levels = source.variable.name, source.variable.levels
        if not (wanted := find_name(condition.value, levels)) or not any(map(str.isalpha, wanted)):
            return
        bare = {level: _DEBRIS.sub("", level).casefold() for level in levels}
        for level in (level for level in levels if level != wanted and bare[level] == bare[wanted]):
            if not find_name(level, self.choices.column(name).genuine):
                rows = tuple(self.rows[source.values == level].tolist())
                message = (
                    f"In {quoted(name)}, say whether {quoted(level)} in {in_rows(rows)} is {quoted(wanted)}."
                )
                same = Answer(f"It is {wanted}", "replacements", ((level, wanted),), name)
                other = Answer("It is something else", "genuine", (level,), name)
                yield Question("level", name, message, rows, (same, other))

    def _measure(self, name: str) -> str:
        """It stands for a guideline's factor if it is named as one, or is said to be one."""
        chosen = self.choices.column(name).measure
        measure = read_header(name).measure if chosen is None else MEASURES.get(chosen)
        if measure and (measure.kind == "binary" or measure.key == "diabetes"):
            return measure.key
        if measure and chosen:
            raise InputError(f"{quoted(name)} is yes or no, so it cannot be her {measure.in_sentence}.")
        return ""

    def _truth(self, condition: Condition, source: Column) -> Floats:
        values, variable = pd.Series(source.values), source.variable
        limit = limit_as_read(condition, variable, self.choices.column(condition.column))
        unknown = values.isna().to_numpy() & (condition.comparison != "is missing")
        unknown[list(source.faults)] = True
        return np.where(unknown, np.nan, holds(condition, values, variable, limit))

    def _read_as(self, wanted: Variable, column: Column) -> Column:
        """As the model's own file held it. A few new women's cells do not show their column's kind."""
        name = column.variable.name
        chosen = self.choices.column(name)
        if column.cells is not None and not column.made_from:
            settings = replace(
                chosen,
                kind=wanted.kind,
                measure=wanted.measure,
                unit=chosen.unit or read_header(name).unit or wanted.unit or None,
                # A rule that blanks doubtful cells suits a cohort. A woman to be scored gets a note instead.
                stray_text=None,
                impossible="keep" if chosen.impossible == "keep" else None,
                genuine=(*chosen.genuine, *wanted.levels),
                value_labels={**dict(wanted.codes), **chosen.value_labels},
            )
            again = read_column(name, column.cells, self.rows, settings, self.conventions)
            column = replace(again, questions=column.questions)
        if wanted.kind == "category":
            return self._in_levels(wanted, column, chosen)
        written, measure = column.variable.unit, MEASURES.get(wanted.measure)
        if written in ("", wanted.unit or chosen.model_unit):
            return column
        if measure and {written, wanted.unit} <= {*measure.units}:
            converted = measure.convert(column.values, written, wanted.unit).round(6)
            return replace(column, variable=replace(wanted, name=name), values=converted)
        why = f"is in {written}, and the model's own file gave it in {wanted.unit or 'no stated unit'}"
        same = Answer(f"That was in {written} too", "model_unit", written, name)
        question = Question("model_unit", name, f"{quoted(name)} {why}.", (), () if wanted.unit else (same,))
        faults = dict.fromkeys(np.flatnonzero(~np.isnan(column.values)).tolist(), f"it {why}")
        return replace(column, questions=(*column.questions, question), faults=faults | column.faults)

    def _in_levels(self, wanted: Variable, column: Column, chosen: ColumnChoices) -> Column:
        """A level that the model's file never had may be a misspelling, so it is not taken for a no."""
        name, found = column.variable.name, pd.Series(column.values).astype(object)
        spelled = {level: find_name(level, wanted.levels) or level for level in found.dropna().unique()}
        others = [level for level in spelled.values() if level not in wanted.levels]
        variable = replace(wanted, name=name, levels=(*wanted.levels, *others))
        faults, questions = dict(column.faults), list(column.questions)
        for level in (level for level in others if not find_name(level, chosen.genuine)):
            why = f"{quoted(level)} is not one of {listed(wanted.levels)}"
            places = np.flatnonzero(found == level)
            faults |= dict.fromkeys(places.tolist(), why)
            answers = [Answer(f"It is {own}", "replacements", ((level, own),), name) for own in wanted.levels]
            answers.insert(0, Answer("It is none of them", "genuine", (level,), name))
            rows = tuple(self.rows[places].tolist())
            questions.append(Question("level", name, f"In {quoted(name)}, {why}.", rows, tuple(answers)))
        values = pd.Categorical(found.map(spelled), variable.levels)
        return replace(column, variable=variable, values=values, questions=tuple(questions), faults=faults)
