"""Place the seeds on a page, and cut the list around them into records (Bing et al. 2013, section 3)."""
