title: DPCR-ELM
citation: >-
  Dong Hongcheng, Wen Zhiyun, Wan Yuhui, Yan Feiyang: An imbalanced data classification algorithm based on DPC
  clustering resampling combined with ELM.
about: >-
  DPCR thins the common class and grows the rare one, guided by density peaks. An extreme learning machine (ELM)
  learns the result.
experiment: dpcr-elm
datasets: [abalone9-18, ecoli3, vehicle0, winequality-red-4, yeast5]
readings:
  - resampler: {dpcr: the step as printed, dpcr-toward: SMOTE's step}
protocol: before-split
caveat: >-
  The paper says that it cross-validates the balanced data. The copy at hand has lost its tables and several
  formulas. It prints a step away from a neighbour but calls it SMOTE, so we run both steps. DPCR's weights and
  choice of neighbour, the ELM's C and the scaling are reconstructions, and may be the cause of a gap.
names: {dpcr: DPCR, dpcr-toward: DPCR, smote: SMOTE, ros: ROS, rus: RUS, elm: ELM}
tables:
  - layout: by-metric
    number: 3
    metrics: [f1, gmean]
    methods:
      ELM: elm
      ROS: ros + elm
      RUS: rus + elm
      SMOTE: smote + elm
      DPCR: dpcr + elm
      DPCR, SMOTE's step: dpcr-toward + elm
claims:
  - text: DPCR has the best F1, except on vehicle0 and ecoli3.
    checks: {metric: f1, of: {resampler: dpcr}, better_than: {}, except: [vehicle0, ecoli3], each_dataset: true}
  - text: SMOTE has the best F1 on vehicle0 and ecoli3.
    baseline: true
    checks: {metric: f1, of: {resampler: smote}, better_than: {}, datasets: [vehicle0, ecoli3], each_dataset: true}
  - text: On yeast5, DPCR's F1 is 15.09% above plain ELM's.
    checks: {metric: f1, of: {resampler: dpcr}, better_than: {resampler: none}, by_percent: 15.09, datasets: yeast5}
  - text: On yeast5, DPCR's F1 is 2.55% above SMOTE's.
    checks: {metric: f1, of: {resampler: dpcr}, better_than: {resampler: smote}, by_percent: 2.55, datasets: yeast5}
  - text: DPCR has the best G-mean, except on abalone9-18.
    checks: {metric: gmean, of: {resampler: dpcr}, better_than: {}, except: abalone9-18, each_dataset: true}
  - text: DPCR has the best mean F1 and G-mean.
    main: true
    checks: {metric: [f1, gmean], of: {resampler: dpcr}, better_than: {}}
  - text: Plain ELM has the worst mean F1 and G-mean.
    baseline: true
    checks: {metric: [f1, gmean], of: {resampler: none}, worse_than: {}}
  - text: 0.8 is the best rate.
    experiment: dpcr-elm-rates
    checks: {metric: [f1, gmean], of: {resampler: "dpcr(under_rate=0.8, over_rate=0.8)"}, better_than: {}}
