# Every kind of method on KEEL's 100 imbalanced sets, leak-free. See docs/leaderboard.md.
note: Nothing is tuned, except where a method's name says so.
datasets: [{suite: keel}]

# The common resamplers, on a weak and a strong learner. The smallest sets leave 4 minority rows to train on,
# so every method that asks for minority neighbours gets 3.
resamplers:
  - none
  - ros
  - rus
  - &smote {name: smote, params: {k_neighbors: 3}}
  - {name: borderline-smote, params: {k_neighbors: 3}}
  - {name: smote-enn, params: {smote: *smote}}
classifiers: [tree, random-forest]

methods:
  - {classifier: blend}
  - {classifier: {name: blend, label: blend-f1-threshold, threshold: f1}}
  - {classifier: {name: blend, label: blend-gmean-threshold, threshold: gmean}}
  # The five papers, each with its main baselines.
  - {classifier: ecfcm}
  - {classifier: {name: deflection-forest, params: {k_neighbors: 3}}}
  - {classifier: rotation-forest}
  - {classifier: {name: smoteboost, params: {k_neighbors: 3}}}
  - {classifier: metacost}
  - {classifier: c45}
  - {classifier: fcm-enwsvm}
  - {classifier: fcm-svm}
  - {classifier: wsvm}
  - {classifier: svm}
  - {classifier: akmeans}
  - {classifier: splitbal}
  - {classifier: clusterbal}
  - {resampler: {name: dpcr, params: {k_neighbors: 3}}, classifier: elm}
  - {resampler: *smote, classifier: elm}
  - {classifier: elm}
  # Balanced ensembles.
  - {classifier: balanced-random-forest}
  - {classifier: easy-ensemble}
  - {classifier: rusboost}
  - {classifier: self-paced-ensemble}
  # Strong models: plain, with class weights, and with a threshold chosen on inner folds.
  - {classifier: extra-trees}
  - {classifier: gradient-boosting}
  - {classifier: {name: logistic, label: logistic-weighted, params: &weighted {class_weight: balanced}}}
  - {classifier: {name: random-forest, label: random-forest-weighted, params: *weighted}}
  - {classifier: {name: gradient-boosting, label: gradient-boosting-weighted, params: *weighted}}
  - {classifier: {name: extra-trees, label: extra-trees-f1-threshold, threshold: f1}}
  - {classifier: {name: extra-trees, label: extra-trees-gmean-threshold, threshold: gmean}}
  - {classifier: {name: extra-trees, label: extra-trees-calibrated, calibrate: sigmoid}}
  # The boosting libraries: with 300 rounds, with their defaults, tuned, and with a threshold or a calibration.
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
  - {classifier: lightgbm}
  - {classifier: xgboost}
  - {classifier: {name: lightgbm, label: lightgbm-tuned, tune: {num_leaves: [4, 16], min_child_samples: [5, 20]}}}
  - {classifier: {name: lightgbm, label: lightgbm-300-f1-threshold, params: *gentle, threshold: f1}}
  - {classifier: {name: lightgbm, label: lightgbm-300-gmean-threshold, params: *gentle, threshold: gmean}}
  - {classifier: {name: lightgbm, label: lightgbm-300-calibrated, params: *gentle, calibrate: sigmoid}}

cv: {folds: 5}
metrics: [auc, ap, f1, gmean, brier]
