"""What is particular to each LMS: the names in its downloads, its tables, and what it takes back."""
