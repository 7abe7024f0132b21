# Run this with `imbbench run FILE`. `--dry-run` checks it, says how long it will take, and fits nothing.

datasets:                        # `imbbench datasets` lists the bundled ones
  - glass2
  - yeast3
  # - suite: dpcr-elm
  # - path: churn.csv            # your own, relative to this file
  #   target: left               # default: the last column
  #   positive: "yes"            # default: the minority
  #   drop: [notes]              # columns to leave out
  #   time: signed_up            # train on earlier rows, and test on later ones
  #   test: churn-later.csv      # test on this file, in place of `cv`
  #   groups: customer           # one customer's rows stay on one side of every split

resamplers:                      # `imbbench methods` lists them with their parameters
  - none
  - {name: smote, params: {k_neighbors: 3}}
  # - {import: my_methods.MySampler}     # from my_methods.py beside this file
  # - {name: smote, label: mine, ablate: {k1: {k_neighbors: 1}}}   # a method and its variants

classifiers:
  - c45
  - {name: svm, label: svm-tuned, tune: {C: [1, 10, 100]}, threshold: f1}   # chosen on inner folds
  # - {name: knn, sweep: {n_neighbors: [1, 5]}}                             # a row for each value
  # - {name: random-forest, calibrate: sigmoid}

cv: {folds: 5, repeats: 1}       # or {holdout: 0.25, repeats: 20}
scale: standard                  # standard, minmax or none
impute: indicate                 # fill each gap, and add a column that says where it was; or fill, or none
max_categories: 50               # a column with more categories becomes one number
# costs: {fn: 50, fp: 1}         # of a miss and of a false alarm; gives the metric `cost` and `threshold: cost`
protocols: [in-fold]             # before-split leaks; add it only to reproduce a paper
metrics: [acc, auc, f1, gmean]   # also precision, recall, specificity, fpr, bacc, mcc, ap, f2, brier, log_loss
# vary: {label_noise: [0, 0.1]}  # run again with changed training rows
seed: 0
