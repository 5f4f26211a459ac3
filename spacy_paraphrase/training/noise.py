"""Changes made to both sides of a pair, which teach REAP to copy what it has never seen."""

import random
import re
import string

from .selection import Pair

_NAME = re.compile(r"(?<=[a-z,] )[A-Z][a-z]{2,}(?: [A-Z][a-z]+)*\b")
_NUMBER = re.compile(r"(?<= )\d+(?=[ ?]|\.$)")
_NOUN = re.compile(r"(?<=\bthe )[a-z]{4,}\b")
_SLOTS = ["city", "name", "user", "date", "product", "item", "place", "company", "first_name", "0"]
_SYLLABLES = "ka zu mi rø bé xi ñe vlo ög tch ła qu dra sjö wy nà ek ush ří om".split()
_EMOJI = "😀🙏🎉👍😢🔥🚀✨☕"


def _nonce(rng: random.Random) -> str:
    return "".join(rng.choices(_SYLLABLES, k=rng.randint(2, 4)))


def _code(rng: random.Random) -> str:
    return "".join(rng.choices(string.ascii_lowercase + string.digits, k=rng.randint(3, 7)))


def _for_name(rng: random.Random) -> str:
    slot = rng.choice(_SLOTS)
    return rng.choice(
        [
            f"{{{slot}}}",
            f"{{{slot}}}",
            f"{{{{{slot}}}}}",
            f"[{slot.upper()}]",
            f"<{slot}>",
            rng.choice(["%s", f"%({slot})s", f"${{{slot.upper()}}}"]),
            f"https://{_code(rng)}.example.com/{_code(rng)}?id={rng.randint(1, 999)}",
            f"{_code(rng)}.{_code(rng)}@example.org",
            f"@{slot}_{_code(rng)}",
            _nonce(rng).title(),
            f"{_nonce(rng).title()} {_nonce(rng).title()}",
            f"{_code(rng).title()}{_code(rng).upper()}",
        ]
    )


def _for_number(rng: random.Random) -> str:
    a, b, c = (rng.randint(0, 40) for _ in range(3))
    return rng.choice([f"{a}.{b}", f"v{a}.{b}.{c}", "{count}", "%d", f"{a}{_code(rng).upper()}"])


def _for_noun(rng: random.Random) -> str:
    slot = rng.choice(_SLOTS[:-1])
    return rng.choice(
        [f"{{{slot}}}", f"[{slot.upper()}]", f"`{slot}_{_code(rng)}`", f"**{slot}**", _nonce(rng)]
    )


def _substitute(pair: Pair, rng: random.Random) -> Pair:
    for pattern, invent in ((_NAME, _for_name), (_NUMBER, _for_number), (_NOUN, _for_noun)):
        shared = [w for w in pattern.findall(pair[0]) if all(t.count(w) == 1 for t in pair)]
        if shared:
            old, new = rng.choice(shared), invent(rng)
            pair = pair[0].replace(old, new), pair[1].replace(old, new)
            if rng.random() < 0.7:
                break
    return pair


def _tokenised(text: str) -> str:
    return re.sub(r"(?<=[a-z])(n't|'s|'re|'ll|'ve|'m|'d|[,.?!;:])(?= |$)", r" \1", text.lower())


def add_noise(pair: Pair, rng: random.Random) -> Pair:
    """Now and then, put in a placeholder or a rare string, or write both sides more casually."""
    if rng.random() < 0.16:
        pair = _substitute(pair, rng)
    first, second = pair
    style = rng.random()
    if style < 0.02:
        return _tokenised(first), _tokenised(second)
    if style < 0.04:
        return first.lower(), second.lower()
    if style < 0.07:
        return first.lower().rstrip(".?!"), second.lower().rstrip(".?!")
    if style < 0.10:
        return first.rstrip(".?!"), second.rstrip(".?!")
    if style < 0.105:
        emoji = rng.choice(_EMOJI)
        return f"{first} {emoji}", f"{second} {emoji}"
    return pair
