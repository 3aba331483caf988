"""Self-contained HTML reports, in Chinese and English."""
