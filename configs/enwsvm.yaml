# FCM-ENWSVM beside its baselines, with both kernels. See docs/papers/enwsvm.md.
note: The class weights, the number of clusters, FSVM, RSVM and the scaling are reconstructions.
datasets: [{suite: enwsvm}]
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
metrics: [gmean, f1]
