# Tables 3–7 of Xiao, Gao and Su's ECFCM paper. See docs/papers/ecfcm.md.
note: >-
  The learners are MATLAB's presets, a reconstruction that fits the paper's numbers: decision-stump has up to
  4 splits, bagging-stump is 30 full trees, and bagging-knn is a subspace ensemble. The config ecfcm-literal
  takes the names at their word. The paper's ECFCM rows are fcm with a learner, before-split.
first_table: 3
datasets: [{suite: ecfcm, duplicates: keep}]
resamplers: [none, fcm]
classifiers:
  - {name: coarse-tree, label: decision-stump}
  - {name: fine-knn, label: knn}
  - {name: bagged-trees, label: bagging-stump}
  - {name: subspace-knn, label: bagging-knn}
cv: {folds: 10}
scale: none
impute: fill
protocols: [in-fold, before-split]
