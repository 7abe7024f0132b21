# blend against the boosting libraries on large tables, leak-free. See docs/leaderboard.md.
note: >-
  Each table is used whole, and split once. The boosters stop early, and handle categories in their own way.
datasets: [{suite: large}]
# For the methods that need one-hot columns. Some of these columns have thousands of categories.
max_categories: 50

methods:
  - {classifier: blend}
  - {classifier: {name: blend, label: blend-f1-threshold, threshold: f1}}
  - {classifier: {name: blend, label: blend-gmean-threshold, threshold: gmean}}
  - {classifier: &lightgbm {name: lightgbm, label: lightgbm-stopped, early_stopping: true, categories: native}}
  - {classifier: {name: xgboost, label: xgboost-stopped, early_stopping: true, categories: native}}
  - {classifier: {name: catboost, label: catboost-stopped, early_stopping: true, categories: native}}
  # The usual remedies for imbalance, on one of them.
  - {classifier: {<<: *lightgbm, label: lightgbm-stopped-weighted, params: {class_weight: balanced}}}
  - {resampler: ros, classifier: *lightgbm}
  - {resampler: rus, classifier: *lightgbm}
  - {resampler: {name: smote, params: {k_neighbors: 3}}, classifier: *lightgbm}
  # Two baselines of the default install.
  - {classifier: gradient-boosting}
  - {classifier: {name: logistic, label: logistic-weighted, params: {class_weight: balanced}}}

cv: {holdout: 0.25}
metrics: [auc, ap, f1, gmean, brier]
