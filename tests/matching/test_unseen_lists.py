"""Invented lists, with headers and slips that no code names. Each is read rightly, or asked about."""

# ruff: noqa: RUF001 (other alphabets)

import numpy as np
import pandas as pd
import pytest

from gravida import EXAMPLES, CrossValidation, make_cohort, read_table, score, screen, simulate, validate
from gravida.matching.columns import match_columns
from gravida.study_names import STUDY_NAMES
from tests.clinical.lists import screened_list
from tests.matching.answering import first_answers
from tests.shared_files import shared

BP, HB, SUGAR = "severe_hypertension", "severe_anaemia", "overt_diabetes"
LISTS = {
    "German": (
        """Fallnr;Patientin;Alter;SSW;RR;Hämoglobin;Nüchtern-BZ;Größe;Gewicht
        4471001;Frau A;29;12+1;118/72;12,4;84;168;64
        4471002;Frau B;34;11+5;171/113;11,9;91;162;81
        4471003;Frau C;26;13+0;110/68;6,6;79;171;59
        4471004;Frau D;38;12+4;124/78;12,8;148;159;88
        4471005;Frau E;31;12+0;115/70;13,1;88;165;70""",
        ["", BP, HB, SUGAR, ""],
    ),
    "Spanish": (
        """NHC;Edad;Semanas;TAS;TAD;Hemoglobina;Glucemia;Peso
        880121;28;12;112;68;12,1;82;61
        880122;36;11;164;104;12,9;90;92
        880123;22;13;108;62;11,6;131;55
        880124;31;12;121;75;6,8;77;68""",
        ["", BP, SUGAR, HB],
    ),
    "French, in centimetres": (
        """Dossier;Âge;TA;Glycémie à jeun
        D-1001;27;12/7;4,5
        D-1002;33;17/11;4,8
        D-1003;30;11/6;7,9""",
        ["", BP, SUGAR],
    ),
    "Chinese": (
        """姓名,年龄,收缩压,舒张压,血红蛋白,空腹血糖
        甲一,28,116,72,124,4.6
        乙二,35,138,114,119,4.9
        丙三,24,104,64,62,4.4
        丁四,31,122,76,131,7.6
        戊五,29,110,68,127,4.3""",
        ["", BP, HB, SUGAR, ""],
    ),
    "Russian, with two readings": (
        """Карта,Возраст,САД1,ДАД1,САД2,ДАД2
        5501,27,118,74,116,72
        5502,39,138,88,166,112
        5503,31,108,66,110,70
        5504,24,124,80,120,78
        5505,33,114,70,112,68""",
        ["", BP, "", "", ""],
    ),
    "Dutch, with the lower pressure first": (
        """Cliënt,Leeftijd,Onderdruk,Bovendruk,Hb (mmol/L)
        Mw A,30,70,115,7.9
        Mw B,37,112,158,8.1
        Mw C,25,64,108,4.1
        Mw D,32,76,122,7.6
        Mw E,28,68,110,8.3""",
        ["", BP, HB, "", ""],
    ),
    "Italian, from a hypertension clinic": (
        """Cartella,Età,Max,Min
        CC-2201,36,162,98
        CC-2202,41,170,104
        CC-2203,33,166,112
        CC-2204,38,181,101
        CC-2205,35,160,96
        CC-2206,40,174,108""",
        [BP] * 6,
    ),
    "Turkish, with a laboratory's flags": (
        """Protokol,Yaş,Tansiyon,Kan sayımı
        77120,26,110/70,12.2 N
        77121,34,120/80,6.4 L
        77122,29,180/120,11.8 N
        77123,31,100/60,12.9 N""",
        ["", HB, BP, ""],
    ),
    "English, with a wrong unit in a header": (
        """Unit no,Age,Obs,Hb (g/dL),Remarks
        U10021,30,118/74,121,
        U10022,25,122/76,66,
        U10023,41,134/86,117,rang later: 162 over 111 at home
        U10024,33,108/62,128,scan 14/03""",
        ["", HB, BP, ""],
    ),
}


@pytest.mark.parametrize("name", LISTS)
def test_every_dangerous_value_is_found_and_no_other(name):
    text, expected = LISTS[name]
    table, asked = first_answers("\n".join(map(str.strip, text.splitlines())).encode(), screen)
    rows = screen(table)
    assert asked
    assert [codes.replace("check_value", "").strip() for codes in rows["alerts"]] == expected
    first_cells = [line.strip().replace(";", ",").split(",")[0] for line in text.splitlines()[1:]]
    assert screened_list(table).everyone.iloc[:, 0].tolist() == first_cells


@pytest.mark.parametrize("women", [1, 3, 12, 200])
def test_a_plain_list_asks_nothing(women):
    rng = np.random.default_rng(women)
    columns = {
        "Name": [f"Woman {n}" for n in range(women)],
        "Time": [f"{9 + n % 8}:30" for n in range(women)],
        "Room": rng.integers(101, 130, women),
        "Age": rng.integers(18, 44, women),
        "Gravida": rng.integers(1, 5, women),
        "Height (cm)": rng.integers(150, 180, women),
        "Weight (kg)": rng.integers(50, 130, women),
        "BP": "118/72",
        "Pulse": rng.integers(60, 110, women),
        "Temp": rng.normal(36.7, 0.3, women).round(1),
        "Waist": rng.integers(70, 120, women),
        "Urine": "NAD",
    }
    assert match_columns(read_table(pd.DataFrame(columns).to_csv(index=False).encode())).questions == ()


@pytest.mark.parametrize("name", STUDY_NAMES)
def test_a_simulated_cohort_raises_no_supposed_alert(name):
    assert match_columns(read_table(simulate(name).women)).suspects == ()


@pytest.mark.parametrize(
    "file",
    [
        "us_births_2022.csv.gz",
        "us_births_2024.csv.gz",
        "us_first_births_2022.csv.gz",
        "brfss2015_5050.csv.zip",
    ],
)
def test_a_research_file_with_no_vital_sign_raises_no_supposed_alert(file):
    assert [suspect.column for suspect in match_columns(read_table(shared(f"data/{file}"))).suspects] == []


def test_a_cohort_scores_itself_with_no_question():
    example = EXAMPLES["hypertension"]
    model = validate(example.cohort(), ["logistic"], CrossValidation(2, 1))["logistic"]
    assert match_columns(example.table(), model.model.cohort).questions == ()


def polish(women, seed):
    rng = np.random.default_rng(seed)
    frame = pd.DataFrame(
        {"masa": rng.normal(68, 10, women).round(), "pali": rng.choice(["yes", "no"], women)}
    )
    return frame.assign(chora=1 * (rng.random(women) < 0.2))


@pytest.fixture(scope="module")
def model():
    cohort = make_cohort(read_table(polish(400, 0)), "chora", ["masa", "pali"])
    return validate(cohort, ["logistic"], CrossValidation(2, 1))["logistic"]


def test_pounds_under_the_header_of_kilograms_are_asked_about_though_neither_file_names_a_unit(model):
    women = polish(12, 1)
    in_pounds = read_table(women.assign(masa=women["masa"] * 2.2))
    assert [q.code for q in match_columns(in_pounds, model.model.cohort).questions] == ["scale"]
    assert score(model, women)["risk"].notna().all()


def test_answers_in_another_language_are_asked_about(model):
    women = polish(12, 1)
    matching = match_columns(read_table(women.replace({"yes": "tak", "no": "nie"})), model.model.cohort)
    assert [(q.code, q.column) for q in matching.questions] == [("level", "pali")]
    words = matching.table.choices.with_column("pali", replacements={"tak": "yes", "nie": "no"})
    assert score(model, matching.table.read_with(words)).equals(score(model, women))
