"""The weight-sum method of Yang Bin and others (2016)."""
