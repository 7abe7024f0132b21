against: results/own
datasets: [late]
classifiers: [naive-bayes]
