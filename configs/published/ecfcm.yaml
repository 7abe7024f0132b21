title: ECFCM
citation: >-
  Xiao Lianjie, Gao Mengrui, Su Xinning: An under-sampling ensemble classification algorithm based on fuzzy
  c-means clustering for imbalanced data. Data Analysis and Knowledge Discovery 3(4):90–96, 2019.
  doi:10.11925/infotech.2096-3467.2018.0533
about: >-
  ECFCM shrinks the common class to a few cluster centres, and then trains a small tree (decision-stump), the
  nearest neighbour (knn), or a vote of 30 trees or neighbours (bagging-stump, bagging-knn).
experiment: ecfcm
readings:
  - experiment: {ecfcm: MATLAB's presets, ecfcm-literal: the learners as named}
protocol: before-split
caveat: >-
  The paper does not state its protocol. It describes experiments on the balanced set, and only before-split fits
  its numbers. The tables use the presets of MATLAB that fit its numbers: decision-stump has up to 4 splits,
  bagging-stump is 30 full trees, and bagging-knn is a subspace ensemble. The config ecfcm-literal takes the names
  at their word.
cells: ecfcm-tables-3-6.csv
gains: ecfcm-table-7.csv
more_metrics: [gmean]
names: {fcm: ECFCM}
claims:
  - text: Mean AUC rises 5.88%.
    main: true
    checks: {metric: auc, of: {resampler: fcm}, better_than: {resampler: none}, averaged: true, by_percent: 5.88}
  - text: Mean F1 rises 2.73%.
    checks: {metric: f1, of: {resampler: fcm}, better_than: {resampler: none}, averaged: true, by_percent: 2.73}
  - text: Acc rises where the imbalance ratio is under 5 (spambase, ionosphere).
    checks:
      metric: acc
      of: {resampler: fcm}
      better_than: {resampler: none}
      averaged: true
      datasets: [spambase, ionosphere]
      each_dataset: true
  - text: Acc falls where the imbalance ratio is above 5 (segment0, glass2).
    checks:
      metric: acc
      of: {resampler: fcm}
      worse_than: {resampler: none}
      averaged: true
      datasets: [segment0, glass2]
      each_dataset: true
  - text: bagging-stump is the best learner after resampling.
    checks: {metric: [acc, auc, f1], of: {resampler: fcm, classifier: bagging-stump}, better_than: {resampler: fcm}}
  - text: F1 rises for both stump learners.
    checks:
      - metric: f1
        of: {resampler: fcm, classifier: decision-stump}
        better_than: {resampler: none, classifier: decision-stump}
      - metric: f1
        of: {resampler: fcm, classifier: bagging-stump}
        better_than: {resampler: none, classifier: bagging-stump}
