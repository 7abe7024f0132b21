title: Ak-means
citation: >-
  Yu Yan, Hu Guangpeng: An ensemble method for imbalanced data based on k-means and an improved MaxDistance rule.
about: >-
  Ak-means cuts the common class into bins around k-means centres, trains an SVM on each bin with the whole rare
  class, and combines them by a new rule.
experiment: akmeans
readings:
  - classifier: {akmeans: its lost rule read as a mean over classes, akmeans-members: its lost rule read as a mean over members}
caveat: >-
  The formula of the new rule is lost, so it may well be our reconstruction that falls short. It uses a mean
  probability, which we read in two ways. The 38 datasets, the two rivals and the scaling are reconstructions too.
names: {akmeans: Ak-means, akmeans-members: Ak-means, splitbal: SplitBal, clusterbal: ClusterBal}
tables:
  - layout: means
    metrics: auc
    methods:
      SplitBal: splitbal
      ClusterBal: clusterbal
      Ak-means, mean over classes: akmeans
      Ak-means, mean over members: akmeans-members
claims:
  - text: It has the best mean AUC.
    main: true
    checks: {metric: auc, of: {classifier: akmeans}, better_than: {classifier: [splitbal, clusterbal]}}
  - text: The sweep peaks at α = 0.6.
    experiment: akmeans-alpha
    checks: {metric: auc, of: {classifier: akmeans(alpha=0.6)}, better_than: {classifier: akmeans}}
  - text: The mean AUC at α = 0.6 is 0.9240.
    experiment: akmeans-alpha
    checks: {metric: auc, of: {classifier: akmeans(alpha=0.6)}, equals: 0.9240}
