"""Exclusions, known variables and overruling the reader, on the Cohort page."""

from playwright.sync_api import expect

from tests.browser.driving import choose, open_page, settle, upload, words
from tests.faults import FAULTS
from tests.reading.redcap import DICTIONARY, export
from tests.shared_files import shared


def press(page, name, role="button"):
    page.get_by_role(role, name=name).first.click()
    settle(page)


def open_cohort(page, name, content, outcome):
    press(page, "Upload a cohort")
    upload(page, name, content)
    choose(page, "Outcome", outcome)


def counts(page):
    return page.get_by_test_id("stMetricValue")


def test_excluding_women_and_reading_the_tables(page):
    open_cohort(page, "opt.csv", shared("data/opt_trial.csv").read_bytes(), "Pre.eclamp")
    expect(counts(page)).to_have_text(["823", "52", "28", "0"])
    choose(page, "Predictors", "Age", "Birthweight")
    expect(page.locator(".distributions figcaption")).to_contain_text(["Age", "Birthweight"])
    expect(page.get_by_text("after the birth")).to_contain_text("Birthweight")
    page.get_by_text("Exclude women").click()
    press(page, "No chronic hypertension")
    expect(page.get_by_role("row", name="Excluded: Hypertension is yes 25 798")).to_be_visible()
    choose(page, "Leave out women whose", "Clinic")
    choose(page, "Value", "NY")
    page.get_by_role("button", name="Exclude", exact=True).click()
    expect(page.get_by_role("row", name="Excluded: Clinic is NY")).to_be_visible()
    press(page, "Excluded: Clinic is NY")
    expect(counts(page).first).to_have_text("798")
    press(page, "Confirm")
    expect(page.get_by_text("Are these right?")).to_have_count(0)
    expect(counts(page).first).to_have_text("798")
    shown = {
        "Baseline": "Affected (n = 46)",
        "Lost to follow-up": "Lost (n = 26)",
        "Sample size": "Cox-Snell",
    }
    for tab, text in shown.items():
        press(page, tab, "tab")
        expect(page.get_by_text(text)).to_be_visible()


def test_overruling_the_reader(page):
    rows = [
        f"{1 + i % 3},{55 if i < 4 else i % 9},{'<7' if i == 5 else 12},{int(i % 5 == 0)}" for i in range(40)
    ]
    open_cohort(page, "small.csv", "\n".join(["Parity,Dose,Assay,Ill", *rows, "Total,,,8"]).encode(), "Ill")
    choose(page, "Predictors", "Dose")
    choose(page, "Does it count this pregnancy?", "It counts this pregnancy: subtract 1")
    press(page, "Confirm")
    page.get_by_text("How the file was read", exact=True).click()
    expect(page.get_by_role("row", name="Parity Subtracted this pregnancy, as chosen 40")).to_be_visible()

    press(page, "Columns", "tab")
    choose(page, "Change how a column is read", "Dose")
    page.get_by_role("combobox", name="Values that mean missing").click()
    page.keyboard.type("55")
    page.get_by_role("option", name="55").click()
    page.keyboard.press("Escape")
    press(page, "Apply")
    expect(counts(page)).to_have_text(["40", "8", "0", "4"])
    press(page, "Undo my choices")
    expect(counts(page)).to_have_text(["40", "8", "0", "0"])

    press(page, "Open questions", "tab")
    expect(page.get_by_role("alert")).to_contain_text(words("<7"))
    press(page, "Read each as its limit")
    expect(page.get_by_role("alert")).to_have_count(0)

    press(page, "Sheet and layout", "tab")
    page.get_by_text("The last rows are women").click()
    press(page, "Read again")
    expect(page.get_by_role("alert").first).to_contain_text("row 42")


def test_leaving_the_predictors_moves_nothing_below_them(page):
    names = ["mage", "mheight", "wt_pre", "plurality", "diabetes_pre", "a", "b"]
    open_page(page, "Cohort")
    upload(
        page,
        "births.csv",
        (",".join([*names, "ill"]) + "\n" + "3,4,5,6,7,8,9,0\n4,5,6,7,8,9,3,1\n" * 20).encode(),
    )
    choose(page, "Outcome", "ill")
    for name in names:
        choose(page, "Predictors", name)
        focused = page.get_by_text("Exclude women").bounding_box()
        page.get_by_role("combobox", name="Predictors").blur()
        assert page.get_by_text("Exclude women").bounding_box() == focused


def test_a_dictionary_answers_the_question_about_codes(page):
    open_cohort(page, "export.csv", export().to_csv(index=False).encode(), "pe")
    choose(page, "Predictors", "origin")
    codes = page.get_by_role("button", name="Codes for categories")
    expect(codes).to_be_visible()
    page.get_by_text("Add a REDCap data dictionary").click()
    for content, shown in ((b"a,b\n1,2\n", "is not a REDCap"), (DICTIONARY.encode(), "describes 6 of the 7")):
        file = {"name": "fields.csv", "mimeType": "text/csv", "buffer": content}
        page.get_by_test_id("stExpander").locator("input[type=file]").set_input_files(file)
        expect(page.get_by_text(shown)).to_be_visible()
    expect(codes).to_have_count(0)
    expect(counts(page).first).to_have_text("300")
    press(page, "Remove the dictionary")
    press(page, "Codes for categories")
    expect(codes).to_have_count(0)


def test_hidden_rows_and_an_encoding_are_chosen(page):
    open_cohort(page, "hidden.xlsx", (FAULTS / "hidden-rows.xlsx").read_bytes(), "PE")
    press(page, "Leave them out")
    expect(counts(page).first).to_have_text("4")
    upload(page, "czech.csv", "Věk;Těhotenství\n30;1\n28;0\n".encode("cp1250"))
    page.get_by_text("How the file was read", exact=True).click()
    press(page, "Sheet and layout", "tab")
    choose(page, "Encoding", "Central European (cp1250)")
    press(page, "Read again")
    choose(page, "Outcome", "Těhotenství")
    expect(counts(page).first).to_have_text("2")


def test_repeated_women_are_kept_together_unless_she_says_otherwise(page):
    open_cohort(page, "visits.csv", (FAULTS / "repeated-women.csv").read_bytes(), "PE")
    choose(page, "Predictors", "Age", "Height", "Weight")
    finding = page.get_by_text(words("280 rows form 70"))
    expect(finding).to_be_visible()
    press(page, "Every row is a different woman")
    expect(finding).to_have_count(0)
    press(page, "Look for repeated women again")
    expect(finding).to_be_visible()
