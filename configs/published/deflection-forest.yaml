title: Deflection forest
citation: >-
  Zhao Xiukuan, Yang Jianhong, Li Min, Xu Jinwu: Improved unbalanced dataset classification method. Computer
  Engineering 37(15), 2011. doi:10.3969/j.issn.1000-3428.2011.15.038
about: The deflection forest is a rotation forest of C4.5 trees in which each tree draws its own SMOTE sample.
experiment: deflection-forest
caveat: >-
  The copy at hand has lost its tables and the values of T, P, the number of trees and the group size. Our values,
  folds and costs are reconstructions, and may be the cause of a gap. Only the baselines that the paper ran count.
names:
  deflection-forest: deflection forest
  rotation-forest: rotation forest
  smote: SMOTE
  c45: C4.5
  smoteboost: SMOTEBoost
  metacost: MetaCost
tables:
  - layout: by-metric
    metrics: [recall, fpr]
    methods:
      SMOTE: smote + c45
      SMOTEBoost: smoteboost
      MetaCost: metacost
      rotation forest: rotation-forest
      deflection forest: deflection-forest
claims:
  - text: It has a higher minority recognition rate than the baselines.
    main: true
    checks:
      metric: recall
      of: {classifier: deflection-forest}
      better_than: &baselines [{resampler: smote}, {classifier: [rotation-forest, smoteboost, metacost]}]
  - text: It has a lower majority error rate than the baselines.
    main: true
    checks: {metric: fpr, of: {classifier: deflection-forest}, better_than: *baselines}
