"""Every limit on input. Past one, the input is refused; in a corpus, that document is skipped and reported."""

MB = 1024 * 1024

PAGE_BYTES = 64 * MB  # one local page or text, or one record of an archive, after decompression
FETCHED_BYTES = 16 * MB  # one page from the network, after decompression
USER_FILE_BYTES = 128 * MB  # a file of seeds, labels, gold or names to exclude, after decompression
REVIEW_BYTES = 1024 * MB  # a review file, which holds a table and its evidence
LINE_BYTES = 64 * MB  # one line of JSON Lines
BARREN_LINES = 1_000_000  # lines of JSON Lines in a row that hold no record
UNPACKED_BYTES = 1024 * MB  # past this size, a compressed file may unpack to no more than...
UNPACKED_RATIO = 500  # ...this many times its own size; real text packs some 5 to 20 times
WORD_BYTES = 32 * MB  # the XML of a Word file; reading it takes up to 80 times that in memory
PDF_PAGES = 10_000
QUERY_CHARS = 1_000  # one line of a query log
NESTING = 10_000  # elements inside one another
COLUMN_SPAN = 1_000  # a larger colspan is read as this, as browsers do
ROW_SPAN = 65_534  # a larger rowspan is read as this, as browsers do
TABLE_CELLS = 20_000_000  # one page's tables, with their spans expanded
RECORDS = 500_000  # records in one region
SEEDS = 50_000
NAME_CHARS = 1_000  # one seed's name
