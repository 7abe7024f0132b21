# Written by `imbbench compare`. To vary it, copy it within this folder, change `name`, and run that.
name: visits
datasets:
- {path: ../../visits.csv, dates: features, positive: late}
impute: indicate
max_categories: 50
resamplers:
- none
- name: smote
  params: {k_neighbors: 5}
- rus
classifiers:
- {name: logistic, label: logistic}
methods:
- classifier:
    name: logistic
    label: logistic-weighted
    params: {class_weight: balanced}
- classifier: {name: logistic, label: logistic-threshold, threshold: f1}
metrics: [auc, ap, f1, gmean]
cv: {folds: 5, repeats: 1}
seed: 0
note: To save time (--minutes 0.1), the comparison uses 1 repeat in place of 5 and
  leaves out gradient-boosting, blend and random-forest. In full it would take about
  90 seconds.
