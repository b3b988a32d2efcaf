"""Practice, the forecast and the plan."""
