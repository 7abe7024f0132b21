from imblearn.over_sampling import RandomOverSampler


class Copies(RandomOverSampler):
    pass
