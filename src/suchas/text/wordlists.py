"""The word lists: closed classes that stand in for a tagger, and the usual words of names, dates and headers."""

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
# Before and after a person's name: "The Rt Hon Dr Jo Day KC MP".
BEFORE_HONORIFICS = "the right most very his her associate assistant"
HONORIFICS = """mr mrs ms mx miss dr prof professor sir dame lord lady hon honourable honorable rt senator sen rep
congressman congresswoman councillor councilor cllr alderman mayor governor judge justice rev reverend fr amb ambassador
gen col capt maj lt eng engr ing mgr mag dott avv dip lic sr sra dra mme herr frau shri smt sushri datuk dato h.e
excellency assoc asst adv med phil rer nat jur"""
POST_NOMINALS = """MP MEP MSP MLA MLC MPP MNA MS TD MdB MdL KC QC SC PC JP OBE MBE CBE KBE DBE CB CMG AC AO AM OAM FRS
Esq MD DO DDS DMD DVM PhD EdD PsyD JD MBA MPH MSc BSc MA RN NP FNP PA-C CPA CFA PE FACS FACP FAAP"""
# Where a definition turns from what its subject is to what it has to do with: "a band named after a film".
DIGRESSIONS = "named inspired based taken from about for by that which whose"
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
MONTHS_ABROAD = (
    "januar janvier enero gennaio janeiro januari январь января",
    "februar février febrero febbraio fevereiro februari февраль февраля",
    "märz mars marzo março maart март марта",
    "avril abril aprile апрель апреля",
    "mai mayo maggio maio mei май мая",
    "juni juin junio giugno junho июнь июня",
    "juli juillet julio luglio julho июль июля",
    "août agosto augustus август августа",
    "septembre septiembre settembre setembro сентябрь сентября",
    "oktober octobre octubre ottobre outubro октябрь октября",
    "novembre noviembre novembro ноябрь ноября",
    "dezember décembre diciembre dicembre dezembro декабрь декабря",
)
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
STOP_WORDS = frozenset(FUNCTION_WORDS.split())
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
# Headers of a user's sheet: over the names, over things of a kind, and over their attributes. Then its labels.
NAME_HEADERS = "name entity seed nom nombre nome naam namn navn nazwa имя название 名称 名前 姓名 이름"
TITLE_HEADERS = "title titre titel titulo label"
KIND_HEADERS = """actor album animal artist article athlete author band book brand city company compound country disease
drug element entry event example film game gene item keyword language laureate member movie musician nation organisation
organization people person place player product school song species state subject team term thing university winner
word"""
ATTRIBUTE_HEADERS = """address age alias area birthplace born capital category code comment currency date description
died director email founded genre height id link location nationality note number population price rank region released
score source status symbol type url value website year"""
YES_WORDS = "1 1.0 + +1 y yes t true accept accepted positive correct ✓"
NO_WORDS = "0 0.0 - -1 n no f false reject rejected negative incorrect ✗"
# Fields of an infobox that hold its subject's name, and words of those that only lay the box out.
INFOBOX_NAMES = "name title commonname nativename nom nombre nome titel titre"
INFOBOX_LAYOUT = """image img logo photo picture caption cap alt size width px upright map pushpin mapframe relief
signature embed child module footnote footnotes note notes background bg ref refs reference
references header italic landscape nocat display collapsible coordinates coord coords
website url homepage link flag seal shield emblem audio sound qid fetchwikidata onlysourced suppressfields
bild bildbeschreibung bildunterschrift bildname breite karte legende taille carte imagen pie tamano immagine didascalia
imagem legenda afbeelding onderschrift изображение подпись ширина файл 画像"""
