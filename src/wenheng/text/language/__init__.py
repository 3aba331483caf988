"""Facts about Chinese and English, stated once for every job."""
