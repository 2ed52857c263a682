"""Learn from the seeds' records to label the others (Bing et al. 2013, sections 4 and 5)."""
