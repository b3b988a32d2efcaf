"""The forecast's weights, written by benchmarks/fit_forecast.py.

Fitted on Algebra I 2005-2006 (KDD Cup 2010) and Statics 2011, both from PSLC DataShop.
"""

from quizzer.study.evidence import Features

WEIGHTS = Features(
    constant=0.1138,
    ability=0.3488,
    ability_if_new=0.2807,
    form=0.1498,
    hot_hand=0.9041,
    warmed_up=0.2169,
    like_cases=0.166,
    topic=0.2014,
    unseen=-0.5047,
    unseen_like_cases=0.5223,
    recent=0.2214,
    wins=0.3992,
    losses=-0.4292,
    slump=-0.0589,
    nights=0.0653,
    minutes_away=-0.063,
    hours_away_weak=-0.6878,
    days_away=-0.1279,
    days_away_crammed=-0.2556,
)
