"""The accuracy trap: when an outcome is rare, flagging nobody is nearly always right."""

from gravida.lessons.lesson import Control, Frame, Lesson
from gravida.lessons.pictures import Bar, Bars, thousand_women
from gravida.metrics.confusion import Confusion
from gravida.reporting.wording import percent

PERCENTAGES = (0.5, 1, 2.4, 5, 10, 20, 30, 50)
GOOD_TEST = Confusion(tp=90.0, fp=20.0, fn=10.0, tn=80.0)
FLAG_NOBODY = Confusion(tp=0.0, fp=0.0, fn=100.0, tn=100.0)


def _frame(prevalence: float) -> Frame:
    test, nobody = GOOD_TEST.at_prevalence(prevalence), FLAG_NOBODY.at_prevalence(prevalence)
    bars = [
        Bar("Accuracy of “nobody is at risk”", nobody.accuracy, percent(nobody.accuracy), "rival"),
        Bar("Accuracy of the test", test.accuracy, percent(test.accuracy), "other"),
        Bar("Flagged women who are affected", test.ppv, percent(test.ppv), "affected"),
    ]
    verdict = "beats" if nobody.accuracy > test.accuracy else "loses to"
    return Frame(
        [thousand_women(test), Bars("How often each is right", bars)],
        f"“Nobody is at risk” finds no one, scores {percent(nobody.accuracy)} and {verdict} the test. "
        f"Of the women whom the test flags, {percent(test.ppv)} are affected: its positive predictive value.",
    )


LESSON = Lesson(
    "accuracy",
    "The accuracy trap",
    "Can a useless test be more accurate than a good one?",
    "Which is right more often: this test, or telling every woman that she is not at risk?",
    f"An invented test that finds {GOOD_TEST.sensitivity:.0%} of affected women and flags "
    f"{GOOD_TEST.false_positive_rate:.0%} of the others.",
    (Control("prevalence", "Prevalence: {}% of women are affected", PERCENTAGES, start=2.4),),
    lambda seed: [_frame(percentage / 100) for percentage in PERCENTAGES],
)
