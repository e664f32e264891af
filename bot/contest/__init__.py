"""A contest: its folder and settings, who has which entry, and which run is due."""
