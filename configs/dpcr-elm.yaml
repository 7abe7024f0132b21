# Dong, Wen, Wan and Yan's DPCR-ELM beside its baselines. See docs/papers/dpcr-elm.md.
note: >-
  dpcr steps away from a neighbour, as the paper prints it, and dpcr-toward steps toward it, as SMOTE does. DPCR's
  weights and choice of neighbour, the ELM's C and the scaling are reconstructions.
datasets: [{suite: dpcr-elm, duplicates: keep}]
resamplers:
  - none
  - ros
  - rus
  - {name: smote, params: {k_neighbors: 5}}
  - dpcr
  - {name: dpcr, label: dpcr-toward, params: {direction: toward}}
classifiers: [elm]
cv: {folds: 10}
scale: minmax
impute: fill
protocols: [in-fold, before-split]
metrics: [f1, gmean]
