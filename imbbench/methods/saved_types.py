"""The types, beyond skops' own defaults, that a saved method may hold. Loading trusts these and no others."""

from imbbench.methods.registry import CLASSIFIERS, RESAMPLERS

_OURS = {method.public_path for method in (RESAMPLERS | CLASSIFIERS).values() if method.library == "imbbench"}
_BLEND_PARTS = (
    *("BoostedTrees", "CategoryEffects", "Committee", "Forest", "KernelRidgeScorer", "LargeCommittee"),
    *("Stacker", "TableEncoder", "Views"),
)

# skops names a class by the module that defines it, so the libraries' names are their private ones.
SAVED_TYPES = frozenset(
    {
        *_OURS,
        "catboost.core.CatBoostClassifier",
        "collections.OrderedDict",
        "imbbench.methods.DecomposedClassifier",
        *(f"imbbench.methods.blend.{part}" for part in _BLEND_PARTS),
        "imblearn.combine._smote_enn.SMOTEENN",
        "imblearn.combine._smote_tomek.SMOTETomek",
        "imblearn.ensemble._bagging.BalancedBaggingClassifier",
        "imblearn.ensemble._easy_ensemble.EasyEnsembleClassifier",
        "imblearn.ensemble._forest.BalancedRandomForestClassifier",
        "imblearn.ensemble._weight_boosting.RUSBoostClassifier",
        "imblearn.over_sampling._adasyn.ADASYN",
        "imblearn.over_sampling._random_over_sampler.RandomOverSampler",
        "imblearn.over_sampling._smote.base.SMOTE",
        "imblearn.over_sampling._smote.base.SMOTEN",
        "imblearn.over_sampling._smote.base.SMOTENC",
        "imblearn.over_sampling._smote.cluster.KMeansSMOTE",
        "imblearn.over_sampling._smote.filter.BorderlineSMOTE",
        "imblearn.over_sampling._smote.filter.SVMSMOTE",
        "imblearn.pipeline.Pipeline",
        "imblearn.under_sampling._prototype_generation._cluster_centroids.ClusterCentroids",
        "imblearn.under_sampling._prototype_selection._condensed_nearest_neighbour.CondensedNearestNeighbour",
        "imblearn.under_sampling._prototype_selection._edited_nearest_neighbours.AllKNN",
        "imblearn.under_sampling._prototype_selection._edited_nearest_neighbours.EditedNearestNeighbours",
        "imblearn.under_sampling._prototype_selection._edited_nearest_neighbours.RepeatedEditedNearestNeighbours",
        "imblearn.under_sampling._prototype_selection._instance_hardness_threshold.InstanceHardnessThreshold",
        "imblearn.under_sampling._prototype_selection._nearmiss.NearMiss",
        "imblearn.under_sampling._prototype_selection._neighbourhood_cleaning_rule.NeighbourhoodCleaningRule",
        "imblearn.under_sampling._prototype_selection._one_sided_selection.OneSidedSelection",
        "imblearn.under_sampling._prototype_selection._random_under_sampler.RandomUnderSampler",
        "imblearn.under_sampling._prototype_selection._tomek_links.TomekLinks",
        "lightgbm.basic.Booster",
        "lightgbm.sklearn.LGBMClassifier",
        "numpy.dtype",
        "scipy.sparse._csr.csr_matrix",
        "sklearn.ensemble._hist_gradient_boosting.predictor.TreePredictor",
        "sklearn.metrics._dist_metrics.ChebyshevDistance64",
        "sklearn.metrics._dist_metrics.EuclideanDistance64",
        "sklearn.metrics._dist_metrics.ManhattanDistance64",
        "sklearn.metrics._dist_metrics.MinkowskiDistance64",
        "sklearn.neighbors._ball_tree.BallTree",
        "sklearn.neighbors._kd_tree.KDTree",
        "sklearn.neural_network._stochastic_optimizers.AdamOptimizer",
        "sklearn.neural_network._stochastic_optimizers.SGDOptimizer",
        "sklearn.tree._tree.Tree",
        # Only older releases of skops need to be told of these.
        *("_loss.CyHalfBinomialLoss", "_loss.CyHalfMultinomialLoss"),
        *(f"sklearn._loss.link.{name}" for name in ("Interval", "LogitLink", "MultinomialLogit")),
        *(f"sklearn._loss.loss.Half{name}Loss" for name in ("Binomial", "Multinomial")),
        "sklearn.ensemble._hist_gradient_boosting.binning._BinMapper",
        "xgboost.core.Booster",
        "xgboost.sklearn.XGBClassifier",
    }
)
