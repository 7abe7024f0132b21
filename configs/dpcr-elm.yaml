# Dong, Wen, Wan and Yan's DPCR-ELM beside its baselines. See docs/papers/dpcr-elm.md.
note: DPCR's weights and choice of neighbour, the ELM's C and the scaling are reconstructions.
datasets: [{suite: dpcr-elm}]
resamplers: [none, ros, rus, {name: smote, params: {k_neighbors: 5}}, dpcr]
classifiers: [elm]
cv: {folds: 10}
scale: minmax
protocols: [in-fold, before-split]
metrics: [f1, gmean]
