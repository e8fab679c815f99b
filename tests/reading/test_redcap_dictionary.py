import io
import json
import re
import shlex

import pandas as pd
import pytest

from gravida import InputError, ReadingChoices, read_table
from gravida.reading.questions import OpenQuestion
from tests.cli.commands import gravida
from tests.matching.women import read_women
from tests.reading.redcap import DICTIONARY, export
from tests.reporting.test_report import as_read
from tests.shared_files import shared

WOMEN = export()
EXPORT = WOMEN.to_csv(index=False).encode()


@pytest.fixture(scope="module")
def table():
    return read_table(EXPORT, dictionary=DICTIONARY.encode())


def test_it_settles_kinds_labels_and_identifiers(table):
    labels = {0: "White", 1: "Black, African", 2: "Asian", 3: "Other"}
    assert table.values["origin"].tolist() == WOMEN["origin"].map(labels).tolist()
    assert table.values["htn"].tolist() == (WOMEN["htn"] == 2).tolist()
    assert table.variable("htn").codes == (("1", "No"), ("2", "Yes"))
    assert table.variable("origin").codes == tuple((str(code), label) for code, label in labels.items())
    assert (table.identifiers, table.questions, table.possible_codes) == (("woman", "alias"), (), ())


def test_the_user_overrules_it_and_can_return_to_it(table):
    overruled = table.choices.with_column("alias", identifier=False).with_column("origin", missing=("3",))
    again = table.read_with(overruled)
    assert again.identifiers == ("woman",)
    assert again.values["origin"].isna().tolist() == (WOMEN["origin"] == 3).tolist()
    assert (
        again.read_with(again.choices.with_column("alias", identifier=None)).identifiers == table.identifiers
    )


def test_saved_choices_read_codes_and_labels_alike(table):
    saved = ReadingChoices.from_json(json.loads(json.dumps(table.choices.for_another_file().to_json())))
    assert saved == table.choices
    later = read_table(b"origin,htn\n2,1\nWhite,2\n0,Yes\n7,1\n", choices=saved)
    women = read_women(later, [table.variable("origin"), table.variable("htn")])
    assert women.values.iloc[:3].to_numpy().tolist() == [["Asian", 0], ["White", 1], ["White", 1]]
    assert women.usable.tolist() == [True, True, True, False]


def test_a_list_coded_0_and_1_is_not_read_by_labels_in_which_1_is_no(table):
    later = read_table(b"age,htn\n30,1\n31,0\n", choices=table.choices)
    with pytest.raises(OpenQuestion) as asked:
        read_women(later, [table.variable("htn")])
    assert asked.value.question.code == "codes"
    [question] = later.questions
    assert later.read_with(later.choices.answer(question.answers[0])).values["htn"].tolist() == [1, 0]


@pytest.mark.parametrize(
    ("data", "dictionary"),
    [(b"woman,bmi\n1,22\n2,30\n", DICTIONARY.encode()), (EXPORT, EXPORT)],
    ids=range(2),
)
def test_the_wrong_file_is_refused(data, dictionary):
    with pytest.raises(InputError, match="dictionary"):
        read_table(data, dictionary=dictionary)


def test_a_real_project_with_its_visits_side_by_side():
    folder = shared("files/redcapr/longitudinal")
    choices = ReadingChoices(visits="columns")
    wide = read_table(folder / "data.csv", choices=choices, dictionary=folder / "dictionary.csv")
    assert wide.values[["race", "ethnicity", "sex"]].iloc[0].tolist() == [
        "White",
        "Hispanic or Latino",
        "Male",
    ]
    assert {"study_id", "first_name", "dob"} <= set(wide.identifiers)
    kinds = {name: wide.variable(name).kind for name in ("date_enrolled", "gym___0", "pmq1 [visit_1]")}
    assert kinds == {"date_enrolled": "date", "gym___0": "binary", "pmq1 [visit_1]": "category"}


def test_the_report_reruns_and_the_saved_model_scores_a_raw_export(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "export.csv").write_bytes(EXPORT)
    (tmp_path / "fields.csv").write_text(DICTIONARY)
    command = (
        "validate export.csv --dictionary fields.csv --outcome pe --predictors origin htn --model logistic"
    )
    first = gravida(*command.split(), "--json", "--save", "m.gravida", "--report", "first")
    report = (tmp_path / "first/report.html").read_text("utf-8")
    _, *rerun = shlex.split(as_read(re.search("<pre>(.*)</pre>", report)[1]))
    assert json.loads(gravida(*rerun, "--json").out)["models"] == json.loads(first.out)["models"]

    (tmp_path / "fields.csv").unlink()
    (tmp_path / "next.csv").write_text("origin,htn\n0,1\nWhite,No\n0,2\nWhite,Yes\n")
    risk = pd.read_csv(io.StringIO(gravida("score", "m.gravida", "next.csv").out))["risk"]
    assert risk[0] == risk[1] < 0.2 < risk[2] == risk[3]
