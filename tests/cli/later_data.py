"""Made-up tables for the guide on later data, each with a fault that `evaluate` should find."""

import numpy as np
import pandas as pd
from scipy.special import expit


def patients(n, seed, east_is_odd=False):
    """Each has one to three stays. In the east of later years, the marker says nothing."""
    random = np.random.default_rng(seed)
    who = np.repeat(np.arange(n), random.integers(1, 4, n))
    site = random.choice(["north", "south", "east", "island"], n, p=[0.33, 0.33, 0.32, 0.02])[who]
    age, marker = random.normal(65, 12, n).round()[who], random.normal(size=len(who))
    cause = np.where((site == "east") & east_is_odd, random.normal(size=len(who)), marker)
    risk = expit(-2.8 + 0.03 * (age - 65) + 1.6 * cause + random.normal(0, 0.5, n)[who])
    return pd.DataFrame(
        {
            "patient": [f"P{seed}-{each}" for each in who],
            "site": site,
            "sex": random.choice(["f", "m"], n)[who],
            "age": age,
            "weight": random.normal(75, 14, len(who)).round(1),
            "marker": (5 + marker).round(2),
            "readmitted": np.where(random.random(len(who)) < risk, "yes", "no"),
        }
    )


def payments(first_day, days, seed, a_day=400):
    random, n = np.random.default_rng(seed), days * a_day
    amount, abroad = random.lognormal(3.5, 1, n).round(2), random.random(n) < 0.15
    risk = expit(-8.5 + 1.1 * np.log(amount) + 1.8 * abroad)
    return pd.DataFrame(
        {
            "id": seed * 10**6 + np.arange(n),
            "when": pd.Timestamp(first_day)
            + pd.to_timedelta(np.sort(random.integers(days * 86_400, size=n)), "s"),
            "amount": amount,
            "country": np.where(abroad, "abroad", "home"),
            "fraud": (random.random(n) < risk).astype(int),
        }
    )


def loans(first_day, days, n, seed, downturn=0.0):
    random = np.random.default_rng(seed)
    income, debt = random.lognormal(10.5, 0.4, n).round(), random.beta(2 + 2 * downturn, 5, n).round(3)
    risk = expit(-4 + 6 * debt - 1.2 * (np.log(income) - 10.5) + downturn)
    return pd.DataFrame(
        {
            "issued": pd.Timestamp(first_day) + pd.to_timedelta(np.sort(random.integers(days, size=n)), "D"),
            "income": income,
            "debt": debt,
            "purpose": random.choice(["car", "home", "other"], n),
            "outcome": np.where(random.random(n) < risk, "default", "repaid"),
        }
    )


def write_tables(folder):
    tables = {
        "stays": patients(600, 1),
        "later-stays": patients(1000, 2, east_is_odd=True),
        "payments": payments("2024-03-01", 8, 1),
        "later-payments": payments("2024-04-01", 10, 2),
        "today": payments("2024-05-01", 1, 3).drop(columns="fraud"),
        "loans": loans("2020-01-01", 1000, 1500, 1),
        "later-loans": loans("2023-01-01", 365, 1500, 2, downturn=0.6),
        "applications": loans("2024-06-01", 5, 40, 3).drop(columns="outcome"),
    }
    for name, table in tables.items():
        table.to_csv(folder / f"{name}.csv", index=False)
    return tables
