"""The names that configs use. Adding a method is one file and one line here."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any


@dataclass(frozen=True)
class Method:
    path: str
    """`module.Class`; a leading dot means this package."""
    summary: str
    preset: Mapping[str, Any] = field(default_factory=dict)
    """Parameters that make the class this method. A config's `params` override them."""
    cost: float = 5
    """Rough milliseconds per 1,000 rows. It orders the tasks and paces the progress bar, nothing else."""
    quadratic: bool = False
    neighbours: str | None = None
    """The parameter that counts a minority row's minority neighbours, so that a plan can tell if it fits."""

    def load(self) -> type:
        module, name = self.path.rsplit(".", 1)
        return getattr(import_module(module, __package__), name)


_OVER, _UNDER = "imblearn.over_sampling", "imblearn.under_sampling"
_TREE, _KNN = "sklearn.tree.DecisionTreeClassifier", "sklearn.neighbors.KNeighborsClassifier"
_PARTITION = ".partition_ensemble.PartitionEnsembleClassifier"

NO_RESAMPLER = "none"

# fmt: off
RESAMPLERS: dict[str, Method] = {
    "ros": Method(f"{_OVER}.RandomOverSampler", "random over-sampling", cost=1),
    "rus": Method(f"{_UNDER}.RandomUnderSampler", "random under-sampling", cost=1),
    "smote": Method(f"{_OVER}.SMOTE", "SMOTE (Chawla et al. 2002)", cost=2, neighbours="k_neighbors"),
    "smote-nc": Method(f"{_OVER}.SMOTENC", "SMOTE for mixed numeric and nominal columns", cost=20, neighbours="k_neighbors"),
    "borderline-smote": Method(f"{_OVER}.BorderlineSMOTE", "SMOTE near the class border", neighbours="k_neighbors"),
    "adasyn": Method(f"{_OVER}.ADASYN", "adaptive synthetic sampling", neighbours="n_neighbors"),
    "kmeans-smote": Method(f"{_OVER}.KMeansSMOTE", "SMOTE inside k-means clusters", cost=20, neighbours="k_neighbors"),
    "smote-enn": Method("imblearn.combine.SMOTEENN", "SMOTE, then edited nearest neighbours", cost=20, neighbours="smote__k_neighbors"),
    "smote-tomek": Method("imblearn.combine.SMOTETomek", "SMOTE, then Tomek links removed", cost=20, neighbours="smote__k_neighbors"),
    "near-miss": Method(f"{_UNDER}.NearMiss", "the majority rows nearest the minority"),
    "cluster-centroids": Method(f"{_UNDER}.ClusterCentroids", "k-means centres as the majority", cost=30),
    "fcm": Method(".fcm_sampler.FCMUnderSampler", "fuzzy c-means centres as the majority", cost=60, quadratic=True),
    "dpcr": Method(".dpcr.DPCRSampler", "density-peak resampling (Dong et al.)", quadratic=True),
}

CLASSIFIERS: dict[str, Method] = {
    "tree": Method(_TREE, "CART, fully grown"),
    "stump": Method(_TREE, "CART with one split", {"max_depth": 1}, cost=1),
    "knn": Method(_KNN, "k nearest neighbours"),
    "svm": Method("sklearn.svm.SVC", "support vector machine, RBF kernel by default", cost=10, quadratic=True),
    "logistic": Method("sklearn.linear_model.LogisticRegression", "logistic regression", {"max_iter": 1000}),
    "naive-bayes": Method("sklearn.naive_bayes.GaussianNB", "Gaussian naive Bayes", cost=1),
    "bagging": Method("sklearn.ensemble.BaggingClassifier", "bagging, of CART by default", cost=30),
    "random-forest": Method("sklearn.ensemble.RandomForestClassifier", "random forest", cost=150),
    "extra-trees": Method("sklearn.ensemble.ExtraTreesClassifier", "extremely randomised trees", cost=80),
    "gradient-boosting": Method("sklearn.ensemble.HistGradientBoostingClassifier", "histogram gradient boosting", cost=80),
    "balanced-random-forest": Method("imblearn.ensemble.BalancedRandomForestClassifier", "a forest on balanced samples", cost=150),
    "easy-ensemble": Method("imblearn.ensemble.EasyEnsembleClassifier", "AdaBoost on balanced samples", cost=400),
    "rusboost": Method("imblearn.ensemble.RUSBoostClassifier", "boosting with random under-sampling", cost=50),
    "self-paced-ensemble": Method(".self_paced.SelfPacedEnsembleClassifier", "under-sampling by hardness (Liu et al. 2020)", cost=50),
    "coarse-tree": Method(_TREE, "MATLAB's preset: Gini, at most 4 splits", {"max_leaf_nodes": 5}, cost=2),
    "fine-knn": Method(".matlab_presets.FineKNNClassifier", "MATLAB's preset: standardised 1-NN"),
    "bagged-trees": Method("sklearn.ensemble.RandomForestClassifier", "MATLAB's preset: 30 full trees, √p features a split", {"n_estimators": 30}, cost=50),
    "subspace-knn": Method(".matlab_presets.SubspaceKNNClassifier", "MATLAB's preset: 30 1-NN, each on half the features", cost=60),
    "ecfcm": Method(".ecfcm.ECFCMClassifier", "fcm, then bagging by vote (Xiao et al.)", cost=100, quadratic=True),
    "c45": Method(".c45.C45Classifier", "C4.5 release 8, as Weka's J48", cost=2),
    "rotation-forest": Method(".rotation_forest.RotationForestClassifier", "rotation forest (Rodríguez et al. 2006)", cost=30),
    "deflection-forest": Method(".deflection_forest.DeflectionForestClassifier", "rotation forest with SMOTE per tree (Zhao et al. 2011)", cost=50, neighbours="k_neighbors"),
    "smoteboost": Method(".smoteboost.SMOTEBoostClassifier", "AdaBoost.M2 with SMOTE per round (Chawla et al. 2003)", cost=50, neighbours="k_neighbors"),
    "metacost": Method(".metacost.MetaCostClassifier", "relabelling by cost (Domingos 1999)", cost=20),
    "adacost": Method(".adacost.AdaCostClassifier", "cost-sensitive boosting (Fan et al. 1999)", cost=20),
    "asbagging": Method(".asymmetric_bagging.AsymmetricBaggingClassifier", "asymmetric bagging (Tao et al. 2006)", cost=10),
    "wsvm": Method(".weighted_svm.WeightedSVC", "SVM with class-weighted penalties", cost=15, quadratic=True),
    "fsvm": Method(".fuzzy_svm.FuzzySVC", "SVM with fuzzy memberships", cost=10, quadratic=True),
    "rsvm": Method(".rough_svm.RoughSVC", "rough-margin SVM", cost=20, quadratic=True),
    "fcm-svm": Method(".fcm_svm_ensemble.FCMSVMEnsemble", "SVMs on fuzzy clusters (Lin et al. 2014)", {"weighted": False}, cost=40),
    "fcm-enwsvm": Method(".fcm_svm_ensemble.FCMSVMEnsemble", "weighted SVMs on fuzzy clusters", cost=40),
    "splitbal": Method(_PARTITION, "members on random bins (Sun et al. 2015)", {"partition": "random", "rule": "max-distance"}, cost=200),
    "clusterbal": Method(_PARTITION, "members on k-means bins (Sun et al. 2015)", {"partition": "kmeans", "rule": "max-distance"}, cost=200),
    "akmeans": Method(_PARTITION, "members on bins around centroids (Yu & Hu)", {"partition": "akmeans", "rule": "admax-distance"}, cost=200),
    "elm": Method(".elm.ELMClassifier", "extreme learning machine (Huang et al. 2012)", cost=40, quadratic=True),
}
# fmt: on
