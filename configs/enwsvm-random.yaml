# SVM beside WSVM on a random 300×2 set, as in the FCM-ENWSVM paper. See docs/papers/enwsvm.md.
note: >-
  The set is a reconstruction: two Gaussian classes, 2 standard deviations apart, in the ratio 100:30 of the
  paper's worked example.
datasets:
  - {name: random-300x2, synthetic: {rows: 300, features: 2, minority: 69, separation: 2}}
classifiers:
  - {name: svm, label: svm-linear, params: {kernel: linear}}
  - {name: wsvm, label: wsvm-linear, params: {kernel: linear}}
  - {name: svm, label: svm-rbf, params: {kernel: rbf}}
  - {name: wsvm, label: wsvm-rbf, params: {kernel: rbf}}
cv: {holdout: 0.25, repeats: 20}
impute: fill
metrics: [acc, recall, gmean, f1]
