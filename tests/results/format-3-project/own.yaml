datasets:
  - {path: visits.csv, label: late, positive: late}
  - {path: visits.csv, label: lost, positive: lost, sample: 80}
  - glass2
resamplers: [none, {name: smote, sweep: {k_neighbors: [2, 3]}}, {import: mine.Copies}]
classifiers: [logistic]
methods: [{classifier: {name: gradient-boosting, params: {max_iter: 5, min_samples_leaf: 5}}}]
cv: {folds: 2}
