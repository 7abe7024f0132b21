# Do the five papers' ideas help with several classes? The pairs were fixed before the run. See docs/protocols.md.
note: >-
  Classes of under 5 rows are left out, larger datasets are sampled down to about 2,000 rows, and copies of a row stay on
  one side of every split. No parameter is tuned.
datasets: [{suite: multi-class, rare_classes: drop, duplicates: group, sample: 2000, sample_floor: 10, keep: ["*"]}]
impute: fill

methods:
  # Each paper's method, then the same learner without the paper's idea, then the usual remedy for imbalance.
  - {classifier: ecfcm}
  - {classifier: bagging}
  - {resampler: rus, classifier: bagging}
  - {classifier: {name: deflection-forest, params: &few {k_neighbors: 2}}}
  - {classifier: rotation-forest}
  - {resampler: &smote {name: smote, params: *few}, classifier: rotation-forest}
  - {classifier: {name: fcm-enwsvm, decompose: ovo}}
  - {classifier: {name: akmeans, decompose: ovo}}
  - {classifier: svm}
  - {classifier: {name: wsvm, decompose: ovo}}
  - {resampler: {name: dpcr, params: *few}, classifier: elm}
  - {classifier: elm}
  - {resampler: *smote, classifier: elm}
  # Methods that were made for several classes.
  - {classifier: tree}
  - {resampler: global-cs, classifier: tree}
  - {resampler: mdo, classifier: tree}
  - {resampler: soup, classifier: tree}
  - {resampler: ros, classifier: adaboost-nc}
  # Strong general models.
  - {classifier: random-forest}
  - {classifier: balanced-random-forest}

cv: {folds: 5}
metrics: [bacc, gmean, f1, auc]
