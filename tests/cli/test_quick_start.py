import subprocess
import sys

from imbbench.methods.registry import CLASSIFIERS, RESAMPLERS

USES = """
import sys
from imbbench.cli.quick_start import import_libraries
if sys.argv[1] == "quick":
    import_libraries()
import numpy as np
from sklearn import covariance, isotonic, metrics, preprocessing
print("scipy.stats" in sys.modules, file=sys.stderr)
X = np.random.default_rng(0).random((40, 2))
print(preprocessing.QuantileTransformer(n_quantiles=5, output_distribution="normal").fit_transform(X).sum())
print(covariance.MinCovDet(random_state=0).fit(X).location_, isotonic.check_increasing(X[:, 0], X[:, 0]))
print(metrics.label_ranking_average_precision_score(X > 0.5, X[::-1]))
from scipy.stats.mstats import gmean
print(gmean([1, 4]))
"""


def test_what_needs_scipy_stats_still_gets_it():
    quick, usual = (
        subprocess.run([sys.executable, "-c", USES, way], capture_output=True, text=True, check=True)
        for way in ("quick", "usual")
    )
    assert (quick.stderr.strip(), usual.stderr.strip()) == ("False", "True")
    assert quick.stdout == usual.stdout


def test_every_method_scores_the_same_in_a_process_of_its_own(user):
    import scipy.stats  # noqa: F401 - so that this process takes the usual way

    pairs = [
        {"resampler": name, "classifier": {"name": "knn", "params": {"n_neighbors": 4}, "label": "4"}}
        for name in RESAMPLERS
    ]
    config = user.config(
        datasets=[user.gaussians(shift=1)], classifiers=list(CLASSIFIERS), methods=pairs, cv={"holdout": 0.3}
    )
    user.start("run", config, "--out", "quick").communicate()
    user("run", config)
    assert user.stored("quick/e") == user.stored()
