# ECFCM with the learners that the paper names, in place of the presets that fit its numbers.
note: The learners are those that the paper names. The config ecfcm uses the MATLAB presets that fit its numbers.
first_table: 3
datasets: [{suite: ecfcm}]
resamplers: [none, fcm]
classifiers:
  - {name: stump, label: decision-stump}
  - {name: knn, params: {n_neighbors: 1}}
  - {name: bagging, label: bagging-stump, params: {estimator: stump, n_estimators: 30}}
  - name: bagging
    label: bagging-knn
    params: {estimator: {name: knn, params: {n_neighbors: 1}}, n_estimators: 30}
cv: {folds: 10}
scale: none
protocols: [in-fold, before-split]
