"""This module makes up what a game prints around its board."""

from string import ascii_lowercase

from minelab.fitting.skins.paint import Dice
from minelab.vision.counter.captions import WORDS, Caption
from minelab.vision.counter.network import ICONS, OTHER

_MENU_WORDS = (
    "minesweeper minesweeper game new help options reset restart easy medium hard beginner intermediate expert "
    "custom you win lost over play pause quit exit menu file settings difficulty start of to in is the number count "
    "click solve undo go ok on off mode board info status"
).split()
_CAPTIONS = [words.split() for words in WORDS.values()]


def phrase(dice: Dice) -> str:
    """Return a few words, a number, or both. Spaces part the words."""
    number, colon = _number(dice), dice.choice([": ", ": ", ": ", " ", " ", ":", " : ", " = ", " - "])
    icon = dice.choice([*ICONS, OTHER, OTHER])
    match dice.randrange(10):
        case 0 | 1 | 2:
            return f"{_caption(dice)}{colon}{number}"
        case 3:
            return f"{number} {_caption(dice)}"
        case 4 | 5:
            return dice.choice(
                [f"{icon} {number}", f"{icon} {number}", f"{icon}{colon}{number}", f"{number} {icon}"]
            )
        case 6:
            return _cased(" ".join(_word(dice) for _ in range(dice.randint(1, 2))), dice) + dice.choice(
                ["", *"!.,?"]
            )
        case _:
            return number


def displayed(dice: Dice) -> str:
    """Return what one or two seven-segment displays show. An underscore is a digit with no segment lit."""
    if dice.chance(0.15):
        return f"{_displayed(dice)}  {dice.choice([OTHER, OTHER, OTHER, *ICONS])}  {_displayed(dice)}"
    return _displayed(dice)


def _displayed(dice: Dice) -> str:
    value = dice.randrange(dice.choice([20, 100, 100, 1000, 1000]))
    if dice.chance(0.1):
        return f"{dice.randrange(20):02}:{dice.randrange(60):02}"
    if dice.chance(0.07):
        return f"-{value % 100:02}"
    return dice.choice([*[f"{value:03}"] * 5, f"{value:04}", f"{value:02}", f"{value:_>3}", f"{value}"])


def _number(dice: Dice) -> str:
    value, other = (dice.randrange(dice.choice([10, 20, 100, 100, 100, 1000])) for _ in range(2))
    clock = f"{dice.randrange(13):0{dice.randint(1, 2)}}:{dice.randrange(60):02}"
    ratios = f"{value}/{other}", f"{value} / {other}"
    rare = (
        f"{value}.{other}",
        f"{value}s",
        f"{value}x{other}",
        f"-{value}",
        f"{value}%",
        f"({value})",
        f"[{value}]",
    )
    return dice.choice([*[f"{value}"] * 7, f"{value:03}", f"{value:02}", clock, *ratios, dice.choice(rare)])


def _caption(dice: Dice) -> str:
    if dice.chance(0.3):
        return _cased(_word(dice), dice)
    # The first words of each meaning are the commonest.
    kinds = dice.choice(
        [
            [Caption.MINES],
            [Caption.FLAGS],
            [Caption.OTHER],
            [dice.choice([Caption.MINES, Caption.FLAGS]), Caption.LEFT],
        ]
    )
    return _cased(
        " ".join(dice.choice(WORDS[kind].split()[: dice.choice([1, 3, 99])]) for kind in kinds), dice
    )


def _word(dice: Dice) -> str:
    if dice.chance(0.25):
        return "".join(dice.choices(ascii_lowercase, k=dice.randint(2, 6)))
    return dice.choice(_MENU_WORDS if dice.chance(0.5) else dice.choice(_CAPTIONS))


def _cased(text: str, dice: Dice) -> str:
    return dice.choice([text, text.capitalize(), text.title(), text.upper()])
