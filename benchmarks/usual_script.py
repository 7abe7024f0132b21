"""The script that imbbench replaces. Its argument is `n_jobs`; it reads the CSV files in the current folder."""

import sys
from itertools import product
from pathlib import Path

import pandas as pd
from imblearn.metrics import geometric_mean_score
from imblearn.over_sampling import SMOTE
from imblearn.pipeline import make_pipeline
from imblearn.under_sampling import RandomUnderSampler
from sklearn.metrics import make_scorer
from sklearn.model_selection import StratifiedKFold, cross_validate
from sklearn.neighbors import KNeighborsClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

RESAMPLERS = ["passthrough", SMOTE(random_state=0), RandomUnderSampler(random_state=0)]
CLASSIFIERS = [DecisionTreeClassifier(random_state=0), KNeighborsClassifier(), SVC()]
SCORING = {"auc": "roc_auc", "f1": "f1", "gmean": make_scorer(geometric_mean_score)}


def main(n_jobs: int) -> None:
    folds = StratifiedKFold(5, shuffle=True, random_state=0)
    for path in sorted(Path().glob("*.csv")):
        rows = pd.read_csv(path).to_numpy()
        X, y = rows[:, :-1], rows[:, -1].astype(int)
        for resampler, classifier in product(RESAMPLERS, CLASSIFIERS):
            pipeline = make_pipeline(StandardScaler(), resampler, classifier)
            scores = cross_validate(pipeline, X, y, cv=folds, scoring=SCORING, n_jobs=n_jobs)
            print(path.stem, resampler, classifier, [scores[f"test_{name}"].mean() for name in SCORING])


if __name__ == "__main__":
    main(int(sys.argv[1]))
