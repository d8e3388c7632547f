"""What the picture book can show: each thing's name, drawing and theme."""

from typing import NamedTuple


class Thing(NamedTuple):
    """A noun and its emoji. Things of one theme tend to appear together."""

    name: str
    emoji: str
    theme: str


_THEMES = {  # In each, the things that children hear of most come first.
    "animals": "dog🐕 cat🐈 duck🦆 bunny🐇 horse🐎 cow🐄 pig🐖 bird🐦 fish🐟 monkey🐒 sheep🐑 "
    "mouse🐁 frog🐸 elephant🐘 lion🦁 turtle🐢 tiger🐅 butterfly🦋 owl🦉 giraffe🦒",
    "toys": "ball⚽ book📖 teddy🧸 balloon🎈 drum🥁 present🎁 kite🪁 crayon🖍 robot🤖 bell🔔 "
    "guitar🎸 trumpet🎺",
    "food": "apple🍎 banana🍌 cookie🍪 cake🎂 egg🥚 carrot🥕 sandwich🥪 pizza🍕 strawberry🍓 "
    "pear🍐 lemon🍋 tomato🍅 lollipop🍭 pineapple🍍",
    "vehicles": "car🚗 truck🚚 train🚂 boat⛵ bus🚌 airplane✈ bicycle🚲 tractor🚜 rocket🚀 "
    "helicopter🚁",
    "home": "shoe👟 hat🎩 spoon🥄 bottle🍼 chair🪑 bed🛏 door🚪 sock🧦 telephone☎ clock⏰ key🔑 "
    "shirt👕 dress👗 umbrella☂",
    "outdoors": "tree🌳 flower🌷 house🏠 moon🌙 star⭐ leaf🍁 cloud☁ "
    "rainbow🌈 snowman⛄ mushroom🍄",
}
_RANKED = sorted(
    (place / len(entries.split()), Thing(entry[:-1], entry[-1], theme))
    for theme, entries in _THEMES.items()
    for place, entry in enumerate(entries.split())
)
THINGS = tuple(thing for _, thing in _RANKED)  # the most frequent first, themes interleaved
