"""The pytest plugin. pytest loads it wherever Foothill is installed."""
