"""Fill the rows' cells: the routes to values, and the vote among them."""
