# FCM-ENWSVM's eight runs that shuffle the order of the training rows. See docs/papers/enwsvm.md.
note: Which class of glass and of wine was rare is lost, and so is the split, so each class is run on five hold-outs.
datasets:
  - {name: glass, positive: "1", label: glass-class-1, duplicates: keep}
  - {name: glass, positive: "2", label: glass-class-2, duplicates: keep}
  - {name: glass, positive: "3", label: glass-class-3, duplicates: keep}
  - {name: glass, positive: "5", label: glass-class-5, duplicates: keep}
  - {name: glass, positive: "6", label: glass-class-6, duplicates: keep}
  - {name: glass7, duplicates: keep}
  - {name: wine, positive: "1", label: wine-class-1, duplicates: keep}
  - {name: wine, positive: "2", label: wine-class-2, duplicates: keep}
  - {name: wine3, duplicates: keep}
resamplers:
  - {name: shuffle, sweep: {run: [1, 2, 3, 4, 5, 6, 7, 8]}}
classifiers:
  - {name: svm, label: svm-linear, params: {kernel: linear}}
  - {name: fsvm, label: fsvm-linear, params: {kernel: linear}}
  - {name: rsvm, label: rsvm-linear, params: {kernel: linear}}
  - {name: fcm-enwsvm, label: fcm-enwsvm-linear, params: {kernel: linear}}
  - {name: svm, label: svm-rbf, params: {kernel: rbf}}
  - {name: fsvm, label: fsvm-rbf, params: {kernel: rbf}}
  - {name: rsvm, label: rsvm-rbf, params: {kernel: rbf}}
  - {name: fcm-enwsvm, label: fcm-enwsvm-rbf, params: {kernel: rbf}}
cv: {holdout: 0.25, repeats: 5}
scale: standard
impute: fill
metrics: [gmean, f1]
