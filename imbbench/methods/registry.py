"""The names that configs use. Adding a method is one file and one line here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from importlib.util import find_spec
from typing import Any

from imbbench.errors import InputError
from imbbench.methods.cost import UNMEASURED, Cost


@dataclass(frozen=True)
class RowLimit:
    """A method refuses more than `rows` training rows, unless the parameter `lifted_by` is set."""

    rows: int
    lifted_by: str


@dataclass(frozen=True)
class Method:
    path: str
    """`module.Class`; a leading dot means this package."""
    summary: str
    preset: Mapping[str, Any] = field(default_factory=dict)
    """Parameters that make the class this method. A config's `params` override them."""
    title: str = ""
    """What the field calls it, for papers and figures."""
    cost: Cost = UNMEASURED
    """It gives a run's likely time and memory, and has no say in any score."""
    neighbours: str | None = None
    """The parameter that counts a minority row's minority neighbours, so that a plan can tell if it fits."""
    multi_class: bool = False
    """Whether it takes more than two classes."""
    missing_values: bool = False
    """Whether it takes NaN, with its default base classifier if it has one."""
    categories: bool = False
    """Whether it gets nominal columns unencoded. A classifier's `fit` is told which, as `categorical_features`."""
    nominal_parameter: str | None = None
    """The parameter that is told which columns are nominal."""
    sparse_rows: bool = False
    """Whether sparse rows give the same model as dense ones, with its default solver."""
    inner_folds: bool = False
    """Whether it cross-validates as it fits. It is then told of groups and times, and keeps its predictions."""
    keeps_rows: bool = False
    """Whether a resampler is sure to keep every row that it gets."""
    picks_at_random: bool = False
    """Whether a resampler picks rows without a look at their features, which then need no encoding."""
    interpolates: bool = False
    """Whether a resampler's new rows lie between others, and so between categories."""
    row_limit: RowLimit | None = None
    extra: str | None = None
    """The pip extra that installs its library, if a plain install lacks it."""

    @property
    def public_path(self) -> str:
        """`module.Class` as a user imports it. It stays the same when one of our files moves."""
        if self.path.startswith("."):
            return f"{__package__}.{self.path.rpartition('.')[2]}"
        return self.path

    @property
    def library(self) -> str:
        return self.public_path.partition(".")[0]

    @property
    def is_installed(self) -> bool:
        """Whether `load` will find the library. This does not import it."""
        return self.extra is None or find_spec(self.library) is not None

    @property
    def install_command(self) -> str:
        return f'pip install ".[{self.extra}]"'

    def max_rows(self, params: Mapping[str, Any]) -> int | None:
        """The most training rows that it takes with these parameters; None if it has no limit."""
        if self.row_limit is None or {**self.preset, **params}.get(self.row_limit.lifted_by) is not None:
            return None
        return self.row_limit.rows

    def load(self) -> type:
        if not self.is_installed:
            raise InputError(
                f"{self.library} is not installed. In imbbench's folder, run: {self.install_command}"
            )
        module, name = self.path.rsplit(".", 1)
        return getattr(import_module(module, __package__), name)


_OVER, _UNDER = "imblearn.over_sampling", "imblearn.under_sampling"
_TREE, _KNN = "sklearn.tree.DecisionTreeClassifier", "sklearn.neighbors.KNeighborsClassifier"
_BALANCED_BAGGING = "imblearn.ensemble.BalancedBaggingClassifier"
_PARTITION = ".ensembles.partition.PartitionEnsembleClassifier"

# The boosters keep their own defaults, but print nothing, use one thread and write no files.
# Left alone, LightGBM times two ways to build histograms and takes the faster, which can change its rounding.
_LIGHTGBM = {"verbose": -1, "n_jobs": 1, "deterministic": True, "force_col_wise": True}
_XGBOOST = {"verbosity": 0, "n_jobs": 1}
_CATBOOST = {"verbose": False, "thread_count": 1, "allow_writing_files": False}
# Without the penalty, a leaf with one very rare row takes a huge step. Early stopping would switch itself on
# above 10,000 rows, and so with the resampler, and its split would ignore groups and time.
_GRADIENT_BOOSTING = {"l2_regularization": 1, "early_stopping": False}

NO_RESAMPLER = "none"

# fmt: off
RESAMPLERS: dict[str, Method] = {
    "ros": Method(f"{_OVER}.RandomOverSampler", "random over-sampling", title="ROS", cost=Cost(1.8, 0.055, 1.42, 1.17, -0.09, balances="up"), multi_class=True, missing_values=True, keeps_rows=True, picks_at_random=True),
    "rus": Method(f"{_UNDER}.RandomUnderSampler", "random under-sampling", title="RUS", cost=Cost(1.4, 0.2, 1, 0.13, 0.08, balances="down"), multi_class=True, missing_values=True, picks_at_random=True),
    "smote": Method(f"{_OVER}.SMOTE", "SMOTE (Chawla et al. 2002)", title="SMOTE", cost=Cost(2.6, 0.62, 1.46, 0.02, 1.25, balances="up"), neighbours="k_neighbors", multi_class=True, keeps_rows=True, interpolates=True),
    "smote-nc": Method(f"{_OVER}.SMOTENC", "SMOTE for mixed numeric and nominal columns", title="SMOTE-NC", cost=Cost(8.4, 22, 1.12, 0.02, 0.48, balances="up"), neighbours="k_neighbors", multi_class=True, categories=True, nominal_parameter="categorical_features", keeps_rows=True),
    "borderline-smote": Method(f"{_OVER}.BorderlineSMOTE", "SMOTE near the class border", title="Borderline-SMOTE", cost=Cost(3.6, 3.1, 1.39, 0.03, 0.79, balances="up"), neighbours="k_neighbors", multi_class=True, keeps_rows=True, interpolates=True),
    "adasyn": Method(f"{_OVER}.ADASYN", "adaptive synthetic sampling", title="ADASYN", cost=Cost(3.2, 2.6, 1.46, 0.12, 0.95, balances="up"), neighbours="n_neighbors", multi_class=True, keeps_rows=True, interpolates=True),
    "kmeans-smote": Method(f"{_OVER}.KMeansSMOTE", "SMOTE inside k-means clusters", title="k-means SMOTE", cost=Cost(16, 1.4, 1.42, 0, 1.19, balances="up"), neighbours="k_neighbors", multi_class=True, keeps_rows=True, interpolates=True),
    "svm-smote": Method(f"{_OVER}.SVMSMOTE", "SMOTE around support vectors (Nguyen et al. 2009)", title="SVM-SMOTE", cost=Cost(12, 12, 1.76, 0.56, 0.23, balances="up"), neighbours="k_neighbors", multi_class=True, keeps_rows=True, interpolates=True),
    "smote-n": Method(f"{_OVER}.SMOTEN", "SMOTE for nominal columns only (Chawla et al. 2002)", title="SMOTE-N", cost=Cost(9.2, 6.3, 1.95, 0.85, 1.84, balances="up"), neighbours="k_neighbors", multi_class=True, categories=True, keeps_rows=True),
    "mwmote": Method(".samplers.mwmote.MWMOTESampler", "majority weighted over-sampling (Barua et al. 2014)", title="MWMOTE", cost=Cost(6.4, 4.6, 1.74, 0, 1.21, balances="up"), multi_class=True, interpolates=True),
    "smote-enn": Method("imblearn.combine.SMOTEENN", "SMOTE, then edited nearest neighbours", title="SMOTE-ENN", cost=Cost(6.5, 22, 1.44, 0.36, -0.07, balances="up"), neighbours="smote__k_neighbors", multi_class=True, interpolates=True),
    "smote-tomek": Method("imblearn.combine.SMOTETomek", "SMOTE, then Tomek links removed", title="SMOTE-Tomek", cost=Cost(5.5, 15, 1.47, 0.61, 0.02, balances="up"), neighbours="smote__k_neighbors", multi_class=True, interpolates=True),
    "near-miss": Method(f"{_UNDER}.NearMiss", "the majority rows nearest the minority", title="NearMiss", cost=Cost(2.8, 2.1, 1.64, 0, 0.54, balances="down"), multi_class=True),
    "tomek": Method(f"{_UNDER}.TomekLinks", "Tomek links removed (Tomek 1976)", title="Tomek links", cost=Cost(1.9, 11, 1.4, 0.54, -0.02), multi_class=True),
    "enn": Method(f"{_UNDER}.EditedNearestNeighbours", "edited nearest neighbours (Wilson 1972)", title="ENN", cost=Cost(1.7, 11, 1.46, 0.35, -0.22), multi_class=True),
    "repeated-enn": Method(f"{_UNDER}.RepeatedEditedNearestNeighbours", "enn until no row goes (Tomek 1976)", title="RENN", cost=Cost(17, 12, 2.44, 0, -0.83), multi_class=True),
    "all-knn": Method(f"{_UNDER}.AllKNN", "enn with 1, 2, then 3 neighbours (Tomek 1976)", title="All-kNN", cost=Cost(8.1, 20, 1.58, 0.11, -0.74), multi_class=True),
    "condensed-nn": Method(f"{_UNDER}.CondensedNearestNeighbour", "condensed nearest neighbour (Hart 1968)", title="CNN", cost=Cost(71, 820, 1.73, 0, 0.21), multi_class=True),
    "one-sided-selection": Method(f"{_UNDER}.OneSidedSelection", "condensing, then tomek (Kubat & Matwin 1997)", title="OSS", cost=Cost(4.7, 11, 1.48, 0, 0.1), multi_class=True),
    "ncr": Method(f"{_UNDER}.NeighbourhoodCleaningRule", "neighbourhood cleaning rule (Laurikkala 2001)", title="NCR", cost=Cost(5, 14, 1.45, 0, 0.11), multi_class=True),
    "instance-hardness": Method(f"{_UNDER}.InstanceHardnessThreshold", "the easiest majority rows (Smith et al. 2014)", title="IHT", cost=Cost(530, 540, 1.41, 0.67, 0.03, balances="down"), multi_class=True),
    "cluster-centroids": Method(f"{_UNDER}.ClusterCentroids", "k-means centres as the majority", title="Cluster centroids", cost=Cost(4.6, 14, 1.76, 0.14, 0.62, balances="down"), multi_class=True),
    "fcm": Method(".samplers.fcm.FCMUnderSampler", "fuzzy c-means centres as the majority", title="FCM", cost=Cost(3, 7, 2, 0, 0.5, balances="down"), multi_class=True),
    "dpcr": Method(".samplers.dpcr.DPCRSampler", "density-peak resampling (Dong et al.)", {"classes": "all"}, title="DPCR", cost=Cost(4.2, 9.2, 1.89, 0.56, -0.48), multi_class=True),
    "shuffle": Method(".samplers.shuffle.ShuffleSampler", "the same rows in a random order", title="Shuffled", cost=Cost(1.2, 0.077, 1.15, 0.33, -0.05), multi_class=True),
    "global-cs": Method(".samplers.global_cs.GlobalCSSampler", "even copies of each class's rows (Zhou & Liu 2010)", title="Global-CS", cost=Cost(1.2, 0.077, 1.15, 0.33, -0.05, balances="up"), multi_class=True),
    "mdo": Method(".samplers.mdo.MDOSampler", "Mahalanobis distance over-sampling (Abdi & Hashemi 2016)", title="MDO", cost=Cost(2.7, 2.1, 1.48, 0.5, 0.76, balances="up"), multi_class=True),
    "soup": Method(".samplers.soup.SOUPSampler", "drops unsafe rows and copies safe ones (Janicka et al. 2019)", title="SOUP", cost=Cost(2.5, 16, 1.48, 0.13, 0), multi_class=True),
}

CLASSIFIERS: dict[str, Method] = {
    "blend": Method(".blend.classifier.BlendClassifier", "a stacking of unlike learners, with nothing to tune", title="Blend", cost=Cost(160, 490, 0.88, 0.11, 0.03, row_bytes=4000, from_rows=(10_000, Cost(500, 60, 1.05, 0.5, row_bytes=1000, for_each_class=True))), multi_class=True, missing_values=True, inner_folds=True, categories=True),
    "tree": Method(_TREE, "CART, fully grown", title="CART", cost=Cost(1, 9.8, 1.23, 1.09, -0.08), multi_class=True, missing_values=True),
    "stump": Method(_TREE, "CART with one split", {"max_depth": 1}, title="Decision stump", cost=Cost(2.1, 1.4, 1.08, 0.93, -0.02), multi_class=True, missing_values=True),
    "knn": Method(_KNN, "k nearest neighbours", title="kNN", cost=Cost(3.1, 7.8, 1.49, 0, 0), multi_class=True),
    "svm": Method("sklearn.svm.SVC", "support vector machine, RBF kernel by default", title="SVM", cost=Cost(2.1, 10, 1.82, 0.8, 0.3), multi_class=True),
    "logistic": Method("sklearn.linear_model.LogisticRegression", "logistic regression", {"max_iter": 1000}, title="Logistic regression", cost=Cost(3.3, 0.32, 1.12, 0.43, 0.06), multi_class=True, sparse_rows=True),
    "naive-bayes": Method("sklearn.naive_bayes.GaussianNB", "Gaussian naive Bayes", title="Naive Bayes", cost=Cost(2.6, 0.44, 1, 0.39, 0.05), multi_class=True),
    "mlp": Method("sklearn.neural_network.MLPClassifier", "multi-layer perceptron, one layer of 100 units", {"max_iter": 1000}, title="MLP", cost=Cost(130, 2000, 1.36, 0, 0.09), multi_class=True),
    "adaboost": Method("sklearn.ensemble.AdaBoostClassifier", "AdaBoost, of stumps by default (Freund & Schapire 1997)", title="AdaBoost", cost=Cost(86, 58, 1.06, 0.97, -0.01, per={"n_estimators": 50}), multi_class=True),
    "bagging": Method("sklearn.ensemble.BaggingClassifier", "bagging, of CART by default", title="Bagging", cost=Cost(29, 55, 1.21, 1.23, -0.08, per={"n_estimators": 10}), multi_class=True, missing_values=True),
    "random-forest": Method("sklearn.ensemble.RandomForestClassifier", "random forest", title="Random forest", cost=Cost(110, 190, 1.14, 0.59, -0.08, per={"n_estimators": 100}, row_bytes=1500), multi_class=True, missing_values=True),
    "extra-trees": Method("sklearn.ensemble.ExtraTreesClassifier", "extremely randomised trees", title="Extra trees", cost=Cost(100, 58, 1.01, 0.3, 0.1, per={"n_estimators": 100}, row_bytes=4500), multi_class=True, missing_values=True),
    "gradient-boosting": Method("sklearn.ensemble.HistGradientBoostingClassifier", "histogram gradient boosting", _GRADIENT_BOOSTING, title="Gradient boosting", cost=Cost(77, 39, 0.8, 0.51, 0.08, per={"max_iter": 100}, for_each_class=True, weighting_ms=110), multi_class=True, missing_values=True),
    "lightgbm": Method("lightgbm.LGBMClassifier", "LightGBM's gradient boosting", _LIGHTGBM, title="LightGBM", cost=Cost(22, 37, 0.8, 0.64, 0.01, per={"n_estimators": 100}, for_each_class=True), multi_class=True, missing_values=True, extra="boost"),
    "xgboost": Method("xgboost.XGBClassifier", "XGBoost's gradient boosting", _XGBOOST, title="XGBoost", cost=Cost(12, 27, 0.8, 0.7, 0.05, per={"n_estimators": 100}, for_each_class=True), multi_class=True, missing_values=True, extra="boost"),
    "catboost": Method("catboost.CatBoostClassifier", "CatBoost's gradient boosting", _CATBOOST, title="CatBoost", cost=Cost(1600, 740, 0.8, 1.25, 0.03, per={"iterations": 1000, "n_estimators": 1000}, for_each_class=True), multi_class=True, missing_values=True, extra="boost"),
    "balanced-random-forest": Method("imblearn.ensemble.BalancedRandomForestClassifier", "a forest on balanced samples", title="Balanced random forest", cost=Cost(200, 48, 1.18, 0.38, 0.95, per={"n_estimators": 100}), multi_class=True, missing_values=True),
    "balanced-bagging": Method(_BALANCED_BAGGING, "bagging, with each bootstrap under-sampled", title="Balanced bagging", cost=Cost(38, 11, 1.26, 0.93, 0.96, per={"n_estimators": 10}), multi_class=True, missing_values=True),
    "under-bagging": Method(_BALANCED_BAGGING, "bagging on the whole minority (Barandela et al. 2003)", {"bootstrap": False}, title="UnderBagging", cost=Cost(35, 15, 1.19, 0.83, 1.02, per={"n_estimators": 10}), multi_class=True, missing_values=True),
    "smote-bagging": Method(".ensembles.smote_bagging.SMOTEBaggingClassifier", "bagging with SMOTE per member (Wang & Yao 2009)", title="SMOTEBagging", cost=Cost(35, 56, 1.25, 0.89, 0.17, per={"n_estimators": 10}), neighbours="k_neighbors", multi_class=True),
    "easy-ensemble": Method("imblearn.ensemble.EasyEnsembleClassifier", "AdaBoost on balanced samples", title="EasyEnsemble", cost=Cost(1200, 70, 1.36, 1.03, 1.11, per={"n_estimators": 10}), multi_class=True),
    "balance-cascade": Method(".ensembles.balance_cascade.BalanceCascadeClassifier", "AdaBoost on ever harder samples (Liu et al. 2009)", title="BalanceCascade", cost=Cost(100, 13, 1.02, 0.86, 0.9, per={"n_estimators": 4})),
    "rusboost": Method(".ensembles.rusboost.RUSBoostClassifier", "AdaBoost.M2 with rus per round (Seiffert et al. 2010)", title="RUSBoost", cost=Cost(140, 42, 0.84, 0.49, 0.54, per={"n_estimators": 50}), multi_class=True),
    "self-paced-ensemble": Method(".ensembles.self_paced.SelfPacedEnsembleClassifier", "under-sampling by hardness (Liu et al. 2020)", title="Self-paced ensemble", cost=Cost(87, 62, 1.2, 0.92, 1.07, per={"n_estimators": 50}), multi_class=True),
    "coarse-tree": Method(_TREE, "MATLAB's preset: Gini, at most 4 splits", {"max_leaf_nodes": 5}, title="Coarse tree", cost=Cost(1.4, 2.9, 1.09, 0.85, 0), multi_class=True, missing_values=True),
    "fine-knn": Method(".neighbours.matlab_presets.FineKNNClassifier", "MATLAB's preset: standardised 1-NN", title="Fine kNN", cost=Cost(3.5, 1.8, 1.93, 0.25, -0.03), multi_class=True),
    "bagged-trees": Method("sklearn.ensemble.RandomForestClassifier", "MATLAB's preset: 30 full trees, √p features a split", {"n_estimators": 30}, title="Bagged trees", cost=Cost(37, 55, 1.2, 0.66, -0.08, per={"n_estimators": 30}, row_bytes=450), multi_class=True, missing_values=True),
    "subspace-knn": Method(".neighbours.matlab_presets.SubspaceKNNClassifier", "MATLAB's preset: 30 1-NN, each on half the features", title="Subspace kNN", cost=Cost(29, 58, 1.86, 0.09, 0.01, per={"n_estimators": 30}), multi_class=True),
    "vote-bagging": Method(".ensembles.ecfcm.VoteBaggingClassifier", "bagging by majority vote, of CART by default", title="Bagging by vote", cost=Cost(60, 165, 1.21, 1.23, -0.08, per={"n_estimators": 30}), multi_class=True),
    "ecfcm": Method(".ensembles.ecfcm.ECFCMClassifier", "fcm, then bagging by vote (Xiao et al.)", title="ECFCM", cost=Cost(62, 7, 2, 0.21, 0.8, per={"n_estimators": 30}), multi_class=True),
    "c45": Method(".trees.c45.C45Classifier", "C4.5 release 8, as Weka's J48", title="C4.5", cost=Cost(2.1, 1.4, 1.28, 1.18, 0.19), multi_class=True),
    "rotation-forest": Method(".ensembles.rotation_forest.RotationForestClassifier", "rotation forest (Rodríguez et al. 2006)", title="Rotation forest", cost=Cost(27, 19, 1.2, 1.27, 0.19, per={"n_estimators": 10}), multi_class=True),
    "deflection-forest": Method(".ensembles.deflection_forest.DeflectionForestClassifier", "rotation forest with SMOTE per tree (Zhao et al. 2011)", title="Deflection forest", cost=Cost(44, 34, 1.26, 0.98, 0.69, per={"n_estimators": 10}), neighbours="k_neighbors", multi_class=True),
    "smoteboost": Method(".ensembles.smoteboost.SMOTEBoostClassifier", "AdaBoost.M2 with SMOTE per round (Chawla et al. 2003)", title="SMOTEBoost", cost=Cost(28, 78, 1, 0.84, 0.4, per={"n_estimators": 10}), neighbours="k_neighbors", multi_class=True),
    "metacost": Method(".ensembles.metacost.MetaCostClassifier", "relabelling by cost (Domingos 1999)", title="MetaCost", cost=Cost(20, 26, 1.15, 1.08, 0.07, per={"n_estimators": 10}), multi_class=True),
    "adacost": Method(".ensembles.adacost.AdaCostClassifier", "cost-sensitive boosting (Fan et al. 1999)", title="AdaCost", cost=Cost(17, 27, 1.24, 0.87, 0.01, per={"n_estimators": 10})),
    "adaboost-nc": Method(".ensembles.adaboost_nc.AdaBoostNCClassifier", "boosting with a penalty on agreement (Wang & Yao 2012)", title="AdaBoost.NC", cost=Cost(80, 110, 1.31, 1.29, 0.03, per={"n_estimators": 51}), multi_class=True),
    "asbagging": Method(".ensembles.asymmetric_bagging.AsymmetricBaggingClassifier", "asymmetric bagging (Tao et al. 2006)", title="Asymmetric bagging", cost=Cost(13, 4.6, 1.12, 1.15, 1.02, per={"n_estimators": 10})),
    "wsvm": Method(".svm.weighted.WeightedSVC", "SVM with class-weighted penalties", title="WSVM", cost=Cost(5.6, 29, 1.66, 0.59, -0.2)),
    "fsvm": Method(".svm.fuzzy.FuzzySVC", "SVM with fuzzy memberships", title="FSVM", cost=Cost(3.7, 10, 1.87, 0.98, 0.42)),
    "rsvm": Method(".svm.rough.RoughSVC", "rough-margin SVM", title="RSVM", cost=Cost(5.5, 15, 1.84, 0.58, 0.54)),
    "fcm-svm": Method(".svm.fcm_ensemble.FCMSVMEnsemble", "SVMs on fuzzy clusters (Lin et al. 2014)", {"weighted": False}, title="FCM-SVM", cost=Cost(15, 15, 1.88, 0.76, -0.02)),
    "fcm-enwsvm": Method(".svm.fcm_ensemble.FCMSVMEnsemble", "weighted SVMs on fuzzy clusters", title="FCM-ENWSVM", cost=Cost(14, 22, 1.81, 0.69, -0.3)),
    "splitbal": Method(_PARTITION, "members on random bins (Sun et al. 2015)", {"partition": "random", "rule": "max-distance"}, title="SplitBal", cost=Cost(120, 100, 1.66, 0.68, -0.24)),
    "clusterbal": Method(_PARTITION, "members on k-means bins (Sun et al. 2015)", {"partition": "kmeans", "rule": "max-distance"}, title="ClusterBal", cost=Cost(98, 51, 1.7, 0.63, 0.28)),
    "akmeans": Method(_PARTITION, "members on bins around centroids (Yu & Hu)", {"partition": "akmeans", "rule": "admax-distance"}, title="Ak-means", cost=Cost(110, 54, 1.83, 0.91, 0.08)),
    "elm": Method(".networks.elm.ELMClassifier", "extreme learning machine (Huang et al. 2012)", title="ELM", cost=Cost(4.5, 36, 2.79, 0, -0.03, pair_bytes=16), row_limit=RowLimit(10_000, lifted_by="n_hidden"), multi_class=True),
}
# fmt: on

_BY_CLASS = {method.public_path: method for method in (RESAMPLERS | CLASSIFIERS).values()}


def method_of(path: str) -> Method:
    """What is known of the class `module.Class`. Of a class that is not registered, nothing is assumed."""
    return _BY_CLASS.get(path) or Method(path, "")
