"""For each command, the script that does its main work with library calls alone, and checks nothing."""

import sys

import pandas as pd

REPORT_FIGURES = 6


def inspect():
    women = pd.read_csv("women.csv")
    print(women.describe(include="all").T.to_string(), women.isna().sum(), women["outcome"].value_counts())


def screen():
    """No library has the guidelines or the competing-risks model, so this only reads and writes."""
    from scipy.special import ndtr

    women = pd.read_csv("clinic.csv")
    women.iloc[:, :12].assign(risk=ndtr(women["age"] / 100)).to_csv(sys.stdout)


def evaluate():
    women = pd.read_csv("women.csv")
    _print_measures(women["outcome"], women["risk"])


def validate():
    """The same 15 held-out fits and the final one, each tuned over the same 4 penalties in 5 folds."""
    from sklearn.model_selection import RepeatedStratifiedKFold

    X, y = _read("women.csv")
    risk = 0.0 * y
    for trains, held in RepeatedStratifiedKFold(n_splits=5, n_repeats=3, random_state=0).split(X, y):
        risk[held] += _logistic(30, 300, 3, 0.3).fit(X[trains], y[trains]).predict_proba(X[held])[:, 1] / 3
    _logistic(30, 300, 3, 0.3).fit(X, y)
    _print_measures(y, risk)
    return y, risk


def score():
    """A saved analysis holds no fitted model, so this fits too: one penalty, and its 5 folds."""
    risk = _logistic(30).fit(*_read("women.csv")).predict_proba(_read("new.csv")[0])[:, 1]
    pd.Series(risk).to_csv(sys.stdout)


def report():
    from matplotlib.figure import Figure
    from sklearn.metrics import roc_curve

    y, risk = validate()
    for number in range(REPORT_FIGURES):
        figure = Figure()
        figure.subplots().plot(*roc_curve(y, risk)[:2])
        figure.savefig(f"{number}.svg")
    pd.Series(risk).to_csv("predictions.csv")


def _read(name):
    women = pd.read_csv(name)
    return pd.get_dummies(women.drop(columns=["outcome", "risk"])).to_numpy(float), women[
        "outcome"
    ].to_numpy()


def _logistic(*penalties):
    from sklearn.impute import SimpleImputer
    from sklearn.linear_model import LogisticRegressionCV
    from sklearn.pipeline import make_pipeline
    from sklearn.preprocessing import StandardScaler

    tuned = LogisticRegressionCV(Cs=[1 / penalty for penalty in penalties], scoring="neg_log_loss")
    return make_pipeline(SimpleImputer(), StandardScaler(), tuned)


def _print_measures(y, risk):
    from sklearn.metrics import brier_score_loss, confusion_matrix, roc_auc_score

    print(roc_auc_score(y, risk), brier_score_loss(y, risk), confusion_matrix(y, risk >= 0.2))


if __name__ == "__main__":
    globals()[sys.argv[1]]()
