# Written by `imbbench compare`. To vary it, copy it within this folder, change `name`, and run that.
name: visits
datasets:
- {path: ../../visits.csv, positive: late}
resamplers:
- none
- name: smote-nc
  params: {k_neighbors: 5}
- rus
classifiers:
- {name: logistic, label: logistic}
- {name: random-forest, label: random-forest}
- name: gradient-boosting
  label: gradient-boosting
  params: {min_samples_leaf: 6}
methods:
- classifier:
    name: logistic
    label: logistic-weighted
    params: {class_weight: balanced}
- classifier:
    name: random-forest
    label: random-forest-weighted
    params: {class_weight: balanced}
- classifier:
    name: gradient-boosting
    label: gradient-boosting-weighted
    params: {class_weight: balanced, min_samples_leaf: 6}
- classifier: {name: logistic, label: logistic-threshold, threshold: f1}
- classifier: {name: random-forest, label: random-forest-threshold, threshold: f1}
- classifier:
    name: gradient-boosting
    label: gradient-boosting-threshold
    params: {min_samples_leaf: 6}
    threshold: f1
cv: {folds: 5, repeats: 5}
metrics: [auc, ap, f1, gmean]
seed: 0
