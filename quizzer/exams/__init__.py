"""Rosters, papers, regrades, statistics and exports."""
