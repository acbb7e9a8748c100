"""Every view of every page, as settings and a function that gives an `Answer`."""
