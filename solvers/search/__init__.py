"""General algorithms, each written once. What is special to a puzzle reaches them as a bound or a score."""
