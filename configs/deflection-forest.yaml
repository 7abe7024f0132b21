# Zhao, Yang, Li and Xu's deflection forest beside its baselines. See docs/papers/deflection-forest.md.
note: >-
  Every method is built on C4.5. The folds, the SMOTE settings, the costs and the ensemble sizes are
  reconstructions. The paper discusses adacost and asbagging, but does not run them.
datasets: [{suite: deflection-forest, duplicates: keep, keep: ["*"]}]  # vowel's speaker stays a feature.
methods:
  - {classifier: c45}
  - {resampler: smote, classifier: c45}
  - {classifier: smoteboost}
  - {classifier: metacost}
  - {classifier: adacost}
  - {classifier: asbagging}
  - {classifier: rotation-forest}
  - {classifier: deflection-forest}
cv: {folds: 10}
impute: fill
metrics: [acc, auc, f1, gmean, recall, fpr]
