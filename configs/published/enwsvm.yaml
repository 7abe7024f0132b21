title: FCM-ENWSVM
citation: >-
  A weighted ensemble learning algorithm for imbalanced data, based on SVM and fuzzy clustering (the copy at hand
  has no author line).
about: >-
  FCM-ENWSVM splits the common class by fuzzy c-means, trains a class-weighted SVM (WSVM) on each part with the whole
  rare class, and lets them vote.
experiment: enwsvm
readings:
  - dataset:
      glass7: glass class 7
      glass-class-1: glass class 1
      glass-class-2: glass class 2
      glass-class-3: glass class 3
      glass-class-5: glass class 5
      glass-class-6: glass class 6
  - dataset: {wine3: wine class 3, wine-class-1: wine class 1, wine-class-2: wine class 2}
caveat: >-
  The copy at hand has lost its tables and several formulas, and with them which class of glass and of wine was
  rare, so we run each. The class weights, the number of clusters, C, gamma, FSVM, RSVM, the scaling and the random
  set are reconstructions, and may be the cause of a gap. Its breast data is wisconsin here. The one loss that
  is more than chance, once the number of comparisons is allowed for, is to RSVM on housing. Both that rival and
  the one cut of housing that we run are reconstructions.
names:
  svm-linear: linear SVM
  wsvm-linear: linear WSVM
  fsvm-linear: linear FSVM
  rsvm-linear: linear RSVM
  fcm-svm-linear: linear FCM-SVM
  fcm-enwsvm-linear: linear FCM-ENWSVM
  svm-rbf: RBF SVM
  wsvm-rbf: RBF WSVM
  fsvm-rbf: RBF FSVM
  rsvm-rbf: RBF RSVM
  fcm-svm-rbf: RBF FCM-SVM
  fcm-enwsvm-rbf: RBF FCM-ENWSVM
tables:
  - layout: by-dataset
    number: 2
    datasets: [housing, wisconsin, pima, bupa]
    metrics: [gmean, f1]
    columns: [linear, RBF]
    methods:
      SVM: [svm-linear, svm-rbf]
      FSVM: [fsvm-linear, fsvm-rbf]
      RSVM: [rsvm-linear, rsvm-rbf]
      FCM-SVM: [fcm-svm-linear, fcm-svm-rbf]
      FCM-ENWSVM: [fcm-enwsvm-linear, fcm-enwsvm-rbf]
  - layout: by-metric
    datasets:
      [glass-class-1, glass-class-2, glass-class-3, glass-class-5, glass-class-6, glass7, wine-class-1, wine-class-2, wine3]
    metrics: gmean
    columns: [linear, RBF]
    methods:
      SVM: [svm-linear, svm-rbf]
      WSVM: [wsvm-linear, wsvm-rbf]
      FCM-ENWSVM: [fcm-enwsvm-linear, fcm-enwsvm-rbf]
claims:
  - text: WSVM makes fewer errors than SVM on the random set.
    experiment: enwsvm-random
    baseline: true
    checks:
      - {metric: acc, of: {classifier: wsvm-linear}, better_than: {classifier: svm-linear}}
      - {metric: acc, of: {classifier: wsvm-rbf}, better_than: {classifier: svm-rbf}}
  - text: FCM-ENWSVM beats SVM, FSVM, RSVM and FCM-SVM on every dataset, with both kernels.
    main: true
    checks:
      - metric: [gmean, f1]
        of: {classifier: fcm-enwsvm-linear}
        better_than: {classifier: [svm-linear, fsvm-linear, rsvm-linear, fcm-svm-linear]}
        each_dataset: true
      - metric: [gmean, f1]
        of: {classifier: fcm-enwsvm-rbf}
        better_than: {classifier: [svm-rbf, fsvm-rbf, rsvm-rbf, fcm-svm-rbf]}
        each_dataset: true
  - text: On glass and wine it varies less with the order of the rows than SVM, FSVM and RSVM.
    experiment: enwsvm-order
    checks:
      - metric: [gmean, f1]
        of: {classifier: fcm-enwsvm-linear}
        steadier_than: {classifier: [svm-linear, fsvm-linear, rsvm-linear]}
        runs: shuffle
        each_dataset: true
      - metric: [gmean, f1]
        of: {classifier: fcm-enwsvm-rbf}
        steadier_than: {classifier: [svm-rbf, fsvm-rbf, rsvm-rbf]}
        runs: shuffle
        each_dataset: true
  - text: On housing, linear SVM and FSVM score 0.
    baseline: true
    checks:
      - {metric: [gmean, f1], of: {classifier: svm-linear}, equals: 0, datasets: housing}
      - {metric: [gmean, f1], of: {classifier: fsvm-linear}, equals: 0, datasets: housing}
  - text: On bupa, SVM and FCM-SVM are equal.
    baseline: true
    checks:
      - {metric: [gmean, f1], of: {classifier: fcm-svm-linear}, same_as: {classifier: svm-linear}, datasets: bupa}
      - {metric: [gmean, f1], of: {classifier: fcm-svm-rbf}, same_as: {classifier: svm-rbf}, datasets: bupa}
