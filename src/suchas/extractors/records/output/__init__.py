"""From labelled stretches of text to records: columns, values, doubts and quotes."""
