"""An experiment's answer in plain sentences: what was compared, what leads, and how sure that is."""

import math

from imbbench import terms
from imbbench.analysis.document import Paragraph, paragraph
from imbbench.analysis.stats.pairs import votes_needed
from imbbench.analysis.stats.ranking import Ranking, rank
from imbbench.analysis.stats.scores import Scores
from imbbench.analysis.views import words
from imbbench.analysis.views.caveats import left_out, why_undefined
from imbbench.results.experiment import Experiment, Pair, cell_name

ONE_SPLIT = "One split cannot tell whether a difference is more than chance."


def answer(scores: Scores, test: str = "wilcoxon") -> list[Paragraph]:
    """Any newcomer's place, the headline, and what it rests on. Nothing for a metric that names no winner."""
    if not scores.direction or scores.metric not in scores.results.run.metrics:
        return []
    basis = what_was_compared(scores.results), words.votes_text(scores), left_out(scores)
    new = [method for method in words.newcomers(scores.results) if method in scores.methods]
    places = (_place(rank(scores, test), method) for method in new if not scores.pooled)
    return [*paragraph(*places), *paragraph(headline(scores, test)), *paragraph(*basis)]


def _place(ranking: Ranking, method: Pair) -> str:
    scores, outcomes = ranking.scores, [test.outcome for test in ranking.against_rivals(method)]
    return (
        f"{method} takes place {scores.ordered.index(method) + 1} of {len(scores.methods)} by mean {scores.title}, "
        f"with {words.mean_text(scores, method)}. It is significantly better than {outcomes.count(1) or 'none'} of "
        f"its rivals, and worse than {outcomes.count(-1) or 'none'}."
    )


def what_was_compared(results: Experiment) -> str:
    names, n_methods = list(results.datasets), len(results.methods)
    what = "One method was scored" if n_methods == 1 else f"{n_methods} methods were compared"
    where = names[0] if len(names) == 1 else f"{len(names)} datasets"
    if names[1:] and (level := results.levels[0]) and not results.levels[1:]:
        where += f" at {words.level_text(level)}"
    return f"{what} on {where}, using {words.describe_design(results)}."


def headline(scores: Scores, test: str = "wilcoxon") -> str:
    """The protocol is named only if the experiment has a leaking one, which the page must then define."""
    sentences = [leader_text(scores, with_interval=True)]
    # Pooled counts leave no paired splits to test.
    if (leader := scores.leader) and (others := scores.ordered[1:]) and not scores.pooled:
        best = scores.means[leader].estimate
        tied = [each for each in others if round(best - scores.means[each].estimate, 12) == 0]
        if tied:
            names = terms.listed(tied, 3) if tied[3:] else terms.joined(tied)
            sentences.append(f"{names} {'tie' if tied[1:] else 'ties'} with it.")
        for second in others[len(tied) :][:1]:
            sentences.append(f"The next is {second}, with {words.mean_text(scores, second)}.")
        sentences.append(how_sure(rank(scores, test), leader))
    return " ".join(sentences)


def leader_text(scores: Scores, with_interval: bool = False) -> str:
    results, what = scores.results, f"mean {scores.title}"
    if scores.leader is None:
        cell = cell_name(results.run.datasets[0].name, scores.protocol, results.methods[0])
        reason = why_undefined(results, cell, scores.metric) or "neither more nor less of it is better"
        return f"No method has a best {what}: {reason.rstrip('.')}."
    if words.has_leaking_cells(results):
        is_fair = scores.protocol == terms.IN_FOLD
        what = f"leak-free {what}" if is_fair else f"{what} {terms.PROTOCOL_TITLES[scores.protocol]}"
    value = words.mean_text(scores, scores.leader, with_interval)
    if len(scores.methods) == 1:
        return f"{scores.leader} has a {what} of {value}."
    return f"{scores.leader} has the {'best' if scores.direction > 0 else 'lowest'} {what}, {value}."


def too_few_text(ranking: Ranking) -> str:
    if not ranking.too_few:
        return ""
    unit, needed = ranking.scores.unit, votes_needed(len(ranking.pairs))
    return (
        f"With only {terms.counted(ranking.n_votes, unit)}, no difference among {len(ranking.mean_ranks)} methods "
        f"can be told from chance{'' if ranking.critical_difference else f', which takes {needed} {unit}s'}."
    )


def how_sure(ranking: Ranking, method: Pair) -> str:
    """The method was picked after the scores were seen, so the correction covers every pair of methods."""
    scores, tests = ranking.scores, ranking.against_rivals(method)
    if any(math.isnan(test.p) for test in tests):
        return ONE_SPLIT
    if ranking.too_few:
        return too_few_text(ranking)
    ahead, behind = ([test.other for test in tests if test.outcome == outcome] for outcome in (1, -1))
    everyone = str(tests[0].other) if len(tests) == 1 else f"each of its {len(tests)} rivals"
    if not (ahead or behind):
        return f"The difference between {method} and {everyone} could be chance."
    whom = everyone if len(ahead) == len(tests) else f"{len(ahead)} of its {len(tests)} rivals"
    text = f"{method} is significantly better than {whom}. " if ahead else ""
    if behind:
        text += f"Yet {method} loses to {terms.listed(behind, 3)} on most {scores.unit}s, significantly. "
    return (
        text + "The other differences could be chance." if len(ahead + behind) < len(tests) else text.strip()
    )
