"""The invented facts that the stored files hold."""

ISLANDS = {
    "Avrey": ("Port Selk", "4120"),
    "Brannock": ("Tollhaven", "18300"),
    "Corvay": ("Wrackness", "760"),
    "Dunmarra": ("Sallow Bay", "2215"),
    "Eskel": ("Thornwick", "9480"),
    "Fennet": ("Ulvermouth", "331"),
    "Gorsay": ("Varness", "5602"),
    "Hallin": ("Withy Sound", "27014"),
    "Ivrel": ("Yarrowgate", "148"),
    "Jorsa": ("Zelhavn", "3377"),
    "Kelvay": ("Åsterby", "905"),
    "Lunnet": ("Brackpool", "12760"),
    "Morvay": ("Cullen Reach", "6841"),
    "Nørsk": ("Drummport", "2590"),
}
FERRIES = ["Grey Petrel", "Morning Tern", "Quorra Belle", "Sound Runner", "Lady Ysolde", "North Skua"]
LAKES = {"Mirrowater": "41", "Loch Tessaly": "118", "Varn Tarn": "23", "Pellmere": "67", "Ondle Water": "85"}
PEAKS = {"Ben Orrow": "1204", "Skarfell": "987", "Mount Ildry": "1530", "Tor Ennick": "712", "Crag Ulmor": "866"}


def _words(stems, endings):
    return [stem + ending for ending in endings for stem in stems.split()]


HERBS = _words("bel dor fen hal jas lor nim pel", ("wort", "mint", "leaf"))
POISONS = _words("cal el gor isk kel mar os ral", ("wort", "mint", "leaf"))
ORES = _words("sar tev ul vor wex yt zan ard", ("ite", "ium", "ine", "ore"))
