# FCM-ENWSVM beside its baselines, with both kernels. See docs/papers/enwsvm.md.
note: The class weights, the number of clusters, FSVM, RSVM and the scaling are reconstructions.
datasets:
  - {suite: enwsvm, duplicates: keep}
  # Which class was rare is lost. The suite has class 7 of glass and class 3 of wine, and these are the others.
  - {name: glass, positive: "1", label: glass-class-1, duplicates: keep}
  - {name: glass, positive: "2", label: glass-class-2, duplicates: keep}
  - {name: glass, positive: "3", label: glass-class-3, duplicates: keep}
  - {name: glass, positive: "5", label: glass-class-5, duplicates: keep}
  - {name: glass, positive: "6", label: glass-class-6, duplicates: keep}
  - {name: wine, positive: "1", label: wine-class-1, duplicates: keep}
  - {name: wine, positive: "2", label: wine-class-2, duplicates: keep}
classifiers:
  - {name: svm, label: svm-linear, params: {kernel: linear}}
  - {name: wsvm, label: wsvm-linear, params: {kernel: linear}}
  - {name: fsvm, label: fsvm-linear, params: {kernel: linear}}
  - {name: rsvm, label: rsvm-linear, params: {kernel: linear}}
  - {name: fcm-svm, label: fcm-svm-linear, params: {kernel: linear}}
  - {name: fcm-enwsvm, label: fcm-enwsvm-linear, params: {kernel: linear}}
  - {name: svm, label: svm-rbf, params: {kernel: rbf}}
  - {name: wsvm, label: wsvm-rbf, params: {kernel: rbf}}
  - {name: fsvm, label: fsvm-rbf, params: {kernel: rbf}}
  - {name: rsvm, label: rsvm-rbf, params: {kernel: rbf}}
  - {name: fcm-svm, label: fcm-svm-rbf, params: {kernel: rbf}}
  - {name: fcm-enwsvm, label: fcm-enwsvm-rbf, params: {kernel: rbf}}
cv: {holdout: 0.25, repeats: 20}
scale: standard
impute: fill
metrics: [gmean, f1]
