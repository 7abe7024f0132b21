datasets: [glass2]
classifiers: [{name: logistic, ablate: {no-intercept: {fit_intercept: false}}}]
vary: {label_noise: [0, 0.2], train_rows: [0.5, 1]}
cv: {folds: 2}
