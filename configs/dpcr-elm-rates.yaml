# DPCR-ELM as both rates run together from 0.5 to 1. See docs/papers/dpcr-elm.md.
note: >-
  dpcr steps away from a neighbour, as the paper prints it, and dpcr-toward steps toward it, as SMOTE does. DPCR's
  weights and choice of neighbour, the ELM's C and the scaling are reconstructions.
datasets:
  - {name: vehicle0, duplicates: keep}
  - {name: winequality-red-4, duplicates: keep}
resamplers:
  - name: dpcr
    sweep: &rates
      - {under_rate: 0.5, over_rate: 0.5}
      - {under_rate: 0.6, over_rate: 0.6}
      - {under_rate: 0.7, over_rate: 0.7}
      - {under_rate: 0.8, over_rate: 0.8}
      - {under_rate: 0.9, over_rate: 0.9}
      - {under_rate: 1.0, over_rate: 1.0}
  - {name: dpcr, label: dpcr-toward, params: {direction: toward}, sweep: *rates}
classifiers: [elm]
cv: {folds: 10}
scale: minmax
impute: fill
protocols: [in-fold, before-split]
metrics: [f1, gmean]
