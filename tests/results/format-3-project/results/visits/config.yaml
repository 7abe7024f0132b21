# Written by `imbbench compare`. To vary it, edit it and give it to `imbbench run`. Once edited, it is never replaced.
name: visits
kind: comparison
datasets:
- {path: ../../visits.csv, positive: late}
impute: indicate
max_categories: 50
resamplers:
- none
- name: smote
  params: {k_neighbors: 5}
- rus
classifiers:
- {name: logistic, label: logistic}
- name: gradient-boosting
  label: gradient-boosting
  params: {min_samples_leaf: 5}
methods:
- classifier:
    name: logistic
    label: logistic-weighted
    params: {class_weight: balanced}
- classifier:
    name: gradient-boosting
    label: gradient-boosting-weighted
    params: {class_weight: balanced, min_samples_leaf: 5}
- classifier: {name: logistic, label: logistic-threshold, threshold: f1}
- classifier:
    name: gradient-boosting
    label: gradient-boosting-threshold
    params: {min_samples_leaf: 5}
    threshold: f1
- classifier: {name: blend, label: blend-threshold, threshold: f1}
metrics: [auc, ap, f1, gmean]
cv: {folds: 3, repeats: 1}
seed: 0
note: To save time (--minutes 0.1), the comparison uses 1 repeat in place of 5, uses
  3 folds in place of 5 and leaves out random-forest. In full it would take about
  45 seconds.
# Check sum: 6d7df6b7eb8f
