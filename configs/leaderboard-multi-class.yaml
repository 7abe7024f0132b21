# The usual methods on data with several classes, leak-free. See docs/leaderboard.md.
# The five papers' methods are slow on this many rows. multi-class.yaml compares them on smaller samples.
note: >-
  Classes of under 5 rows are left out, and larger datasets are sampled down to about 8,000 rows.
  Nothing is tuned, except where a method's name says so.
# The time of an SVM grows with the square of the rows, so every method gets the same sample.
datasets: [{suite: multi-class, rare_classes: drop, sample: 8000, sample_floor: 10}]

methods:
  - {classifier: blend}
  - {classifier: {name: blend, label: blend-f1-threshold, threshold: f1}}
  - {classifier: {name: blend, label: blend-gmean-threshold, threshold: gmean}}
  # Eight usual methods, which every leaderboard has under the same labels.
  - {classifier: {name: logistic, label: logistic-weighted, params: {class_weight: balanced}}}
  # The registered `wsvm` takes two classes. This is the SVM with class weights for any number.
  - {classifier: {name: svm, label: wsvm, params: {class_weight: balanced}}}
  - {classifier: random-forest}
  - {classifier: extra-trees}
  - {classifier: balanced-random-forest}
  - {classifier: gradient-boosting}
  - classifier:
      name: lightgbm
      label: lightgbm-300
      params: &gentle
        n_estimators: 300
        learning_rate: 0.03
        num_leaves: 12
        min_child_samples: 5
        subsample: 0.8
        subsample_freq: 1
        colsample_bytree: 0.6
        reg_lambda: 2
        extra_trees: true
  - {classifier: {name: catboost, label: catboost-300, params: {iterations: 300}}}
  # The boosting libraries with their defaults. None is tuned, as boosting grows a tree for each class in every round.
  - {classifier: lightgbm}
  - {classifier: xgboost}
  # A threshold or a calibration that is chosen on inner folds.
  - {classifier: {name: extra-trees, label: extra-trees-f1-threshold, threshold: f1}}
  - {classifier: {name: extra-trees, label: extra-trees-gmean-threshold, threshold: gmean}}
  - {classifier: {name: extra-trees, label: extra-trees-calibrated, calibrate: sigmoid}}
  # The usual resampling. The smallest classes leave 3 rows to train on, so each has 2 neighbours.
  - {resampler: {name: smote, params: {k_neighbors: 2}}, classifier: random-forest}

cv: {folds: 5}
metrics: [auc, ap, f1, gmean, brier]
