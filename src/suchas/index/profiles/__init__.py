"""What the corpus says of each term, whatever the question: its senses, and vectors of its uses."""
