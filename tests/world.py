"""An invented world, written up as over a thousand untidy documents. The same seed gives the same corpus.

It has what makes real corpora hard: lists that hold part of a class, or more than it; neighbouring classes that are
spoken of alike; members with no article; definitions in several wordings; and lists that mix everything.
"""

import random
from dataclasses import dataclass

from suchas.model import Document

NATIONS = ["Valdorian", "Kestrian", "Ormish", "Tessaline", "Brunnish", "Salvic"]
# For each calling: what else a member may be called, and what is said of one.
CALLINGS = {
    "painter": (["artist", "portraitist"], ["The gallery showed canvases by {}.", "A portrait by {} hangs in {town}."]),
    "sculptor": (["artist", "carver"], ["The gallery showed bronzes by {}.", "A statue by {} stands in {town}."]),
    "novelist": (["writer", "author"], ["Critics praised a novel by {}.", "{} published a book about {town}."]),
    "physicist": (["scientist", "professor"], ["The effect was measured by {}.", "{} lectured on optics in {town}."]),
    "footballer": (["striker", "coach"], ["The winning goal came from {}.", "{} signed for the club of {town}."]),
}
OF_ANYONE = [
    "{} moved to {town} in {year}.",
    "A street in {town} is named after {}.",
    "{} was a friend of {person}.",
    "In {year}, {person} wrote a letter to {}.",
    "{} spent the summer of {year} beside the {river}.",
]
OF_A_TOWN = ["{} has a weekly market.", "The railway reached {} in {year}.", "{person} was born in {}."]
OF_A_RIVER = ["A bridge crosses the {} at {town}.", "The {} flooded in {year}.", "Barges sail up the {} to {town}."]
MENU = "<nav><ul><li><a href=/>Home</a><li><a href=/news>News</a><li><a href=/about>About us</a></ul></nav>"


@dataclass(frozen=True)
class World:
    documents: list[Document]
    callings: dict[str, list[str]]  # open classes: no list holds more than a small part of one
    laureates: list[str]  # a listed class, among lists of its parts and of a superset
    circle: list[str]  # a scattered class: a few of the painters and sculptors, whom no list gathers


def make_world(seed=0):
    return _Writer(seed).world()


class _Writer:
    def __init__(self, seed):
        self.chance = random.Random(seed)
        self.used = set()
        self.documents = []
        given = self.words(90)
        self.callings = {
            calling: [f"{self.chance.choice(given)} {family}" for family in self.words(160)] for calling in CALLINGS
        }
        self.people = [name for names in self.callings.values() for name in names]
        self.nation = {name: self.chance.choice(NATIONS) for name in self.people}
        self.towns, self.rivers = self.words(150), self.words(80)
        self.nominees = self.chance.sample(self.callings["novelist"], 70)
        self.laureates = self.nominees[:30]
        self.circle = self.chance.sample(self.callings["painter"] + self.callings["sculptor"], 30)

    def world(self):
        for calling, names in self.callings.items():
            for name in names:
                self.write_person(name, calling)
            self.write_lists(calling, names)
        self.write_places()
        self.write_prize()
        self.write_circle()
        self.write_news()
        return World(self.documents, self.callings, self.laureates, self.circle)

    def words(self, count):
        words = []
        while len(words) < count:
            syllables = (self.chance.choice("bdfgklmnprstv") + self.chance.choice("aeiou") for _ in range(2))
            word = "".join(syllables) + self.chance.choice(["n", "r", "l", "sk", "th", "ra", "no", "rd"])
            if word not in self.used:
                self.used.add(word)
                words.append(word.capitalize())
        return words

    def some(self, names, count):
        """Distinct names, the early ones far more often, as fame goes."""
        keys = {name: self.chance.expovariate(1 / (rank + 8)) for rank, name in enumerate(names)}
        return sorted(names, key=keys.get)[:count]

    def say(self, wordings, name):
        pick = self.chance.choice
        fillers = {"town": pick(self.towns), "river": pick(self.rivers), "person": pick(self.people)}
        return pick(wordings).format(name, year=self.chance.randint(1900, 1999), **fillers)

    def article(self, title, *sentences):
        address = f"https://wiki.example/wiki/{title.replace(' ', '_')}"
        self.documents.append(Document(address, f"<h1>{title}</h1><p>{' '.join(sentences)}</p>", "html", title, True))

    def page(self, title, body):
        address = f"https://site{self.chance.randrange(60)}.example/{len(self.documents)}"
        self.documents.append(Document(address, f"<title>{title}</title>{MENU}<h1>{title}</h1>{body}", "html"))

    def listing(self, title, names):
        names = self.chance.sample(names, len(names))
        if self.chance.random() < 0.5:
            self.page(title, f"<ul>{''.join(f'<li><a href=/{n}>{name}</a>' for n, name in enumerate(names))}</ul>")
        else:
            rows = "".join(f"<tr><td>{name}<td>{self.chance.choice(self.towns)}" for name in names)
            self.page(title, f"<table><tr><th>Name<th>Town{rows}</table>")

    def write_person(self, name, calling):
        if self.chance.random() < 0.12:
            return
        others, sayings = CALLINGS[calling]
        other = self.chance.choice(others)
        called = self.chance.choices([calling, f"{calling} and {other}", f"{other} and {calling}", other], [6, 2, 1, 1])
        born = self.chance.randint(1880, 1970)
        verb = self.chance.choice(["is", "was"])
        sentences = [f"<b>{name}</b> (born {born}) {verb} a {self.nation[name]} {called[0]}."]
        sentences += [self.say(OF_ANYONE + sayings * 2, name) for _ in range(self.chance.randint(1, 4))]
        if name in self.circle and self.chance.random() < 0.8:
            sentences.append(
                self.say(["{} joined the Ashgrove Circle in {year}.", "{} led the Ashgrove Circle."], name)
            )
        if name in self.laureates and self.chance.random() < 0.5:
            sentences.append(f"{name} won the Orlan Prize.")
        self.article(name, *sentences)

    def write_lists(self, calling, names):
        for _ in range(8):
            strays = self.some(self.people, self.chance.randint(0, 2))
            title = self.chance.choice([f"Great {calling}s", f"{calling.capitalize()}s to know", "Our favourites"])
            self.listing(title, [*dict.fromkeys(self.some(names, self.chance.randint(5, 20)) + strays)])

    def write_places(self):
        for name in self.towns:
            lead = f"<b>{name}</b> is a {self.chance.choice(['town', 'market town', 'city'])} in the north."
            self.article(name, lead, self.say(OF_A_TOWN, name), self.say(OF_A_TOWN, name))
        for name in self.rivers:
            self.article(name, f"The <b>{name}</b> is a river.", self.say(OF_A_RIVER, name))
        for town in self.towns[:40]:
            famous = [name for names in self.callings.values() for name in self.some(names, self.chance.randint(1, 5))]
            self.listing(f"People from {town}", famous)
        for nation in NATIONS:
            self.listing(f"{nation} people", [name for name in self.people if self.nation[name] == nation])

    def write_prize(self):
        for title in ("Winners of the Orlan Prize", "Orlan Prize winners"):  # each has gaps, and things of other kinds
            strays = self.chance.sample(self.towns, 3) + self.chance.sample(self.rivers, 2)
            self.listing(title, self.chance.sample(self.laureates, 26) + strays)
        self.listing("Recent winners of the Orlan Prize", self.laureates[-10:])
        for _ in range(2):
            self.listing("Nominees for the Orlan Prize", self.nominees)
        self.listing(
            "Winners of the Selk Medal", [*dict.fromkeys(self.laureates[:12] + self.callings["novelist"][:20])]
        )

    def write_circle(self):
        artists = self.callings["painter"] + self.callings["sculptor"]
        for _ in range(14):
            first, second, third = self.some(self.circle, 3)
            guest = self.chance.choice(artists)
            self.page(
                "Art notes",
                f"<p>Members of the Ashgrove Circle such as {first}, {second} and {third} met on Fridays. "
                f"{self.say(OF_ANYONE, guest)}</p>",
            )
        for _ in range(6):
            self.listing("In this exhibition", [*dict.fromkeys(self.some(self.circle, 5) + self.some(artists, 3))])

    def write_news(self):
        for number in range(150):
            sentences = []
            for calling in self.chance.choices(list(CALLINGS), k=4):
                first, second, third = self.some(self.callings[calling], 3)
                sentences += [self.say(CALLINGS[calling][1], first), self.say(OF_ANYONE, second)]
                if self.chance.random() < 0.15:
                    sentences.append(f"The town has been home to {calling}s such as {first}, {second} and {third}.")
            self.documents.append(Document(f"news/{number}.txt", " ".join(sentences), "text"))
