# Every kind of method on KEEL's 100 imbalanced sets, leak-free. See docs/leaderboard.md.
note: Copies of a row stay on one side of every split. No parameter is tuned; only the thresholds that are named.
datasets: [{suite: keel, duplicates: group}]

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

cv: {folds: 5}
metrics: [auc, ap, f1, gmean]
