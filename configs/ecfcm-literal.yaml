# ECFCM with the learners that the paper names, in place of the presets that fit its numbers.
note: The learners are those that the paper names. The config ecfcm uses the MATLAB presets that fit its numbers.
first_table: 3
datasets: [{suite: ecfcm, duplicates: keep}]
resamplers: [none, fcm]
classifiers:
  - {name: stump, label: decision-stump}
  - {name: knn, params: {n_neighbors: 1}}
  - {name: vote-bagging, label: bagging-stump, params: {estimator: stump, n_estimators: 30}}
  - name: bagging  # The probabilities of 1-NN are 0 or 1, so their mean is the vote.
    label: bagging-knn
    params: {estimator: {name: knn, params: {n_neighbors: 1}}, n_estimators: 30}
cv: {folds: 10}
scale: none
impute: fill
protocols: [in-fold, before-split]
