"""The closed word classes that stand in for a tagger. English but for the particles of names."""

ARTICLES = "a an the"
COPULAS = "is was are were"
CONJUNCTIONS = "and or"
# Words that may stand between the capitalised words of one title.
CONNECTORS = "of the and in on for to a an at with from by upon s"
PARTICLES = "de del della der den di da das dos do du van von bin ibn al el la le les ten ter y af av zu"
# Shortened words that close the name of a person or a firm.
GENERATIONS = "jr sr"
NAME_SUFFIXES = f"{GENERATIONS} inc ltd llc corp"
ABBREVIATIONS = f"mr mrs ms dr prof st mt ft sgt lt col gen capt gov sen rev no vs co bros {NAME_SUFFIXES}"
# What stands before and after a list that runs along a sentence.
LIST_OPENERS = (
    "such as",
    "including",
    "includes",
    "include",
    "included",
    "are",
    "were",
    "namely",
    "like",
    "limited to",
)
LIST_CLOSERS = ("etc", "others", "more", "so on", "among others")
NO_VALUE = "n/a na none unknown tba tbd"
MONTH_NAMES = "January February March April May June July August September October November December"
MONTHS = f"{MONTH_NAMES.lower()} jan feb mar apr jun jul aug sep sept oct nov dec"
FUNCTION_WORDS = f"""{ARTICLES} {COPULAS} {CONJUNCTIONS} {CONNECTORS}
about above across after again against all along already also although always am among another any anyone anything
around as be because been before behind being below beside besides between beyond both but can cannot could despite
did does doing done down during each either else especially etc even ever every everything few further had has have
having he hence her here hers herself him himself his how however i if into it its itself just least less like many
may me might more most much must my near neither never nor not nothing now off often once one only onto other others
our out over own per perhaps quite rather same several shall she should since so some something sometimes still such
than that their them themselves then there therefore these they this those though through throughout thus together too
toward towards under unless unlike until up us very via we well what when where whereas whether which while who whom
whose why will within without would yet you your two three four five six seven eight nine ten
t d m don doesn didn isn wasn couldn wouldn ive youre theyre
became become becomes began brought came come comes contain contains found gave get gets give given gives go goes
gone got held include includes including keep kept knew know known led made make makes making need needs prefer
said saw say says see seem seems seen sent show shown shows take taken takes taking think thought told took try use
uses using want wants went won wrote written born grew grow grown grows sold sell sells buy buys bought eat eats
ate"""
# Before a verb, these say that it was only wished, planned or denied.
UNREALISED = "to not never will might should"
# Words of a column's heading that name the kind of its values, and not what they are to the row.
GENERIC_LABELS = "year date name number no"
# Words that head one column. The first of each group stands for the rest.
LABEL_SYNONYMS = (
    "birth born birthday dob",
    "death died",
    "founded established formed formation founding foundation inception",
    "released published release publication",
    "opened built completed opening",
    "author writer written",
    "headquarter headquartered hq based",
    "abbreviation abbr abbreviated abbrev",
)
# The words by which `about` may say how many members there are, from three up.
COUNTS = """three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen
nineteen twenty"""
# Words for one place and its people, which no rule of endings relates.
PLACES_AND_PEOPLES = """US USA American, UK Britain British, France French, Spain Spanish, Greece Greek,
England English, Scotland Scottish, Wales Welsh, Ireland Irish, Denmark Danish, Sweden Swedish, Norway Norwegian,
Finland Finnish, Poland Polish, Switzerland Swiss, Portugal Portuguese, Belgium Belgian, Thailand Thai, Israel Israeli,
Pakistan Pakistani, Iraq Iraqi, Peru Peruvian, Argentina Argentine, Philippines Philippine Filipino,
Netherlands Dutch"""
