# Yu and Hu's Ak-means beside SplitBal and ClusterBal. See docs/papers/akmeans.md.
note: >-
  The formula of admax-distance is lost, so akmeans and akmeans-members are two reconstructions of it. The
  38 datasets, the scaling and the score that AUC ranks by are reconstructions too.
datasets: [{suite: akmeans, duplicates: keep, keep: ["*"]}]  # vowel's speaker stays a feature.
classifiers:
  - akmeans
  - {name: akmeans, label: akmeans-members, params: {average: members}}
  - splitbal
  - clusterbal
  - name: akmeans  # Its own bins under the other rules are an ablation, and no rivals.
    label: ak
    sweep:
      rule: [max, min, product, sum, vote, max-distance, min-distance, product-distance, sum-distance, vote-distance]
cv: {folds: 5}
scale: minmax
impute: fill
metrics: [auc]
