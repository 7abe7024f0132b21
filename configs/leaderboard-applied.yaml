# The usual methods on data from applied studies, leak-free. See docs/leaderboard.md.
note: >-
  Larger datasets are sampled down to about 8,000 rows. Nothing is tuned, except where a method's name says so.
# The time of an SVM grows with the square of the rows, so every method gets the same sample.
datasets: [{suite: applied, sample: 8000}]

methods:
  - {classifier: blend}
  - {classifier: {name: blend, label: blend-f1-threshold, threshold: f1}}
  - {classifier: {name: blend, label: blend-gmean-threshold, threshold: gmean}}
  # Eight usual methods, which every leaderboard has under the same labels.
  - {classifier: {name: logistic, label: logistic-weighted, params: {class_weight: balanced}}}
  - {classifier: wsvm}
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
  # The boosting libraries with their defaults, and one of them tuned.
  - {classifier: lightgbm}
  - {classifier: xgboost}
  - {classifier: {name: lightgbm, label: lightgbm-tuned, tune: {num_leaves: [4, 16], min_child_samples: [5, 20]}}}
  # A threshold or a calibration that is chosen on inner folds.
  - {classifier: {name: lightgbm, label: lightgbm-300-f1-threshold, params: *gentle, threshold: f1}}
  - {classifier: {name: lightgbm, label: lightgbm-300-gmean-threshold, params: *gentle, threshold: gmean}}
  - {classifier: {name: lightgbm, label: lightgbm-300-calibrated, params: *gentle, calibrate: sigmoid}}
  # The usual resampling.
  - {resampler: smote, classifier: random-forest}
  # The other four papers' methods are left out, as they are slow on this many rows and columns.
  - {classifier: ecfcm}

cv: {folds: 5}
metrics: [auc, ap, f1, gmean, brier]
