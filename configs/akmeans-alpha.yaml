# Ak-means as α runs from 0 to 1, under both readings of the lost rule. See docs/papers/akmeans.md.
note: The formula of admax-distance is lost, so akmeans and akmeans-members are two reconstructions of it.
datasets:
  - {name: ecoli3, duplicates: keep}
  - {name: yeast-2_vs_4, duplicates: keep}
  - {name: glass-0-1-5_vs_2, duplicates: keep}
classifiers:
  - name: akmeans
    sweep: &tenths {alpha: [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0]}
  - {name: akmeans, label: akmeans-members, params: {average: members}, sweep: *tenths}
cv: {folds: 5}
scale: minmax
impute: fill
metrics: [auc]
