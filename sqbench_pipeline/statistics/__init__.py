"""How far the scores can be trusted: intervals, paired tests, rank ranges and repeats."""
