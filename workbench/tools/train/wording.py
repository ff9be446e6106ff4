"""Rules in a designer's words: the names of the state's fields, of the moves and of the cards."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from workbench.base.words import listed
from workbench.bots.rule_list import FAR, Condition, Rule
from workbench.compiler.kinds import BOOL, Choice
from workbench.flows.catalog import question_in
from workbench.learning.encoding import Encoding, Feature
from workbench.learning.inputs import BINS_AN_OCTAVE, BIT, COUNT, EXACT, REAL, TOP
from workbench.learning.readings import readings_for
from workbench.state.model import ASIDE, leaves_of, slot_of
from workbench.tools.train.decisions import Decisions
from workbench.tools.train.subjects import HELD, Subjects, shape_of
from workbench.turns.columns import Readable
from workbench.turns.game import TurnGame

MOST_LINES = 15  # given
_MOST_IN_A_LINE, _FEWEST_SIGHTINGS = 5, 12  # chosen


def verb_of(name: str) -> str:
    """The "buy" of "buy forge". "e5" has none, and nor has a pattern such as "keep roll keep"."""
    first, *rest = name.split(" ")
    is_verb = first.isalpha() and len(first) > 1 and first not in rest and len(rest) < 4
    return question_in(name) or first * is_verb


def lines_of(rules: Sequence[Rule], names: Sequence[str]) -> list[list[Rule]]:
    """Neighbours that differ only in what follows the verb are told as one rule."""
    lines: list[list[Rule]] = []
    last = None
    for rule in rules:
        name = names[rule.moves[0]]
        kind = (verb_of(name), rule[1:]) if len(rule.moves) == 1 and name != verb_of(name) else rule
        if kind != last or rule.percent < 100 or len(lines[-1]) == _MOST_IN_A_LINE:
            lines.append([])
        lines[-1].append(rule)
        last = kind
    return lines


class Wording:
    """`tried` is from random play, which shows what each move changes."""

    def __init__(self, game: TurnGame, spec: Any, encoding: Encoding, subjects: Subjects, tried: Decisions) -> None:
        self._game, self._spec, self._names, self._sides = game, spec, game._move_keys(spec), game.sides_for(spec)
        leaves = leaves_of(game._seen_type(spec))
        self._leaves = {shape_of(leaf.name): leaf for leaf in leaves}
        readings = readings_for(leaves, encoding.players, 0, encoding.by_seat)
        self._pooled = {each[:2] for each in readings if each.part == "unseen" and len(each.spans) > 1}
        self._values, cards_at = subjects.values, {leaf.offset + 1: leaf.slot.cards for leaf in leaves}
        self._rows = {shape: leaf.slot.cards.ids for shape, leaf in self._leaves.items() if leaf.slot.cards}
        for each in (each for each in readings if each.part == "all"):
            if len(tables := {cards_at[start] for start, _ in each.spans}) == 1 and (cards := tables.pop()):
                self._rows[each.name] = cards.ids
        groups = defaultdict[Any, dict[int, int]](dict)
        for number, feature in enumerate(subjects.features):
            if (place := _item_of(feature)) is not None:
                groups[place[0]][place[1]] = number
        often = np.flatnonzero(np.bincount(tried.made) >= _FEWEST_SIGHTINGS).tolist()
        is_changed = tried.before != tried.after
        changes = {move: is_changed[tried.made == move].all(axis=0) for move in often}
        self._labels = {group: self._labels_of(items, changes) for group, items in groups.items()}
        # A pile that no move names takes the names of its owner's cards, or of a pile with just the same cards.
        named = [(group, labels) for group, labels in self._labels.items() if labels and group[1]]
        for group in (group for group, labels in self._labels.items() if group[1] and not labels):
            for other, labels in named:
                if groups[other].keys() == groups[group].keys() or (other == ("+0", "all") and "+" in group[0]):
                    self._labels[group] = labels

    def _labels_of(self, items: dict[int, int], changes: dict[int, Any]) -> dict[int, str]:
        """An item is named by the moves that always change it and no other, as "buy forge" does card 6."""
        found = defaultdict[int, set[str]](set)
        for move, is_changed in changes.items():
            name, changed = self._names[move], [item for item, number in items.items() if is_changed[number]]
            if len(changed) == 1 and (noun := name.removeprefix(verb_of(name)).strip()):
                found[changed[0]].add(noun)
        labels = {item: min(nouns) for item, nouns in found.items() if len(nouns) == 1}
        if len(set(labels.values())) < max(len(labels), 2):
            return {}
        for table in self._spec.table_names():  # which also names the items that were not seen
            if labels.items() <= (ids := dict(enumerate(row.id for row in self._spec.get(table)))).items():
                return ids
        return labels

    def line(self, rules: Sequence[Rule]) -> str:
        names, (moves, conditions, percent) = [self._names[rule.moves[0]] for rule in rules], rules[0]
        verb = verb_of(names[0])
        *firsts, last = (name.removeprefix(verb).strip() if verb else f'"{name}"' for name in names)
        what = f"{', '.join(firsts)} or {last}, in that order" if firsts else last
        act = f"{verb[:1].upper() + verb[1:] or 'Choose'} {what}".strip()
        act = f'Make any "{verb.removesuffix(":")}" move' if len(moves) > 1 else act
        if len(conditions) == 2 and conditions[0].feature == conditions[1].feature:
            one, other = conditions
            conditions = (Condition(one.feature, max(one.low, other.low), min(one.high, other.high)),)
        often = f" {percent}% of the time" if percent < 100 else ""
        cases = f"{',' * (len(rules) > 1)} if {listed(map(self._condition, conditions))}" if conditions else ""
        return f"{act}{often}{cases}."

    def _condition(self, condition: Condition) -> str:
        feature, low, high = condition
        leaf, subject, amount = self._leaves.get(shape_of(feature.name)), self._subject(feature), _amount(condition)
        if (low, high) == (-FAR, FAR):
            return f"you can see {subject}"
        if feature.how == COUNT:
            return self._count(condition, subject, amount if low != high else f"exactly {amount}")
        if feature.part == "length":
            return (
                f"{subject} is empty" if high == 0 else f"{subject} has {amount} card{'' if _is_one(amount) else 's'}"
            )
        if feature.part == "is set":
            return f"{subject} is {'set' if high else 'None'}"
        if feature.part == "known last":
            last = f"the last card of {subject}"
            return f"you do not know {last}" if low == -1 else f"you know that {last} is {self._card(feature, low)}"
        if feature.how == TOP:
            return f"{subject} is empty" if low == -1 else f"the last card of {subject} is {self._card(feature, low)}"
        if feature.part:
            place = int(feature.part.split()[1]) + 1
            return f"place {place} of {subject} is {'empty or ' * (low == 0)}{self._card(feature, low)}"
        if values := self._values.get(shape_of(feature.name)):
            return f"{subject} is {values[low]}"
        if leaf and leaf.holder(slot_of(self._game._seen_type(self._spec))).cards:  # one row's count
            counts = self._subject(feature._replace(name=feature.name.removesuffix(f".{leaf.path[-1]}")))
            return f"{counts} has {'no' if amount == '0' else amount} {leaf.path[-1]}"
        kind = Readable(leaf).kind if leaf else None
        if kind is BOOL or feature.how == BIT:
            return f"{subject.removeprefix('the ')} is {'true' if high else 'false'}"
        return f"{subject} is {kind.options[low].value.name if isinstance(kind, Choice) else amount}"

    def _count(self, condition: Condition, subject: str, amount: str) -> str:
        feature, low, high = condition
        if feature.part == "all":
            holder = "you own" if feature.name == "+0" else f"{self._who(feature.name)} owns"
        elif feature.name.startswith(ASIDE):
            holder = "the unseen cards include"
        elif feature.part == "known":
            holder = f"you know that {subject} has"
        elif shape_of(feature.name) not in self._leaves:  # an array, such as of dice
            verb = "is" if _is_one(amount) or not high else "are"
            return f"{amount if high else 'none'} of {subject} {verb} {feature.item}"
        else:
            holder = (
                f"the unseen cards, in {subject} or elsewhere, include"
                if feature[:2] in self._pooled
                else f"{subject} has"
            )
        card = self._card(feature, feature.item)
        if (low, high) == (1, FAR) and feature.part != "all":
            return f"{holder} {card}"
        return f"{holder} {amount if high else 'no'} {'of ' * bool(high and any(map(str.isdigit, card)))}{card}"

    def _who(self, step: str) -> str:
        ahead, of = int(step), self._sides.of_seat
        if all(len(each) == 2 for each in self._sides.members) and of[ahead:] + of[:ahead] == of:
            return "your partner"
        usual = {len(of) - 1: "the previous player", 1: "the other player" if len(of) == 2 else "the next player"}
        return usual.get(ahead, f"the player {ahead} seats on")

    def _subject(self, feature: Feature) -> str:
        """Such as "your gold", "the supply of castle" or "foes[0] hp"."""
        steps, owner = feature.name.removeprefix(HELD).replace("_", " ").split("."), ""
        if own := next((n for n, step in enumerate(steps) if step[0] == "+"), 0):
            owner = "your " if steps.pop(own) == "+0" else f"{self._who(feature.name.split('.')[own])}'s "
            if steps[own:] and not steps[own].isdigit():
                del steps[:own]
            elif feature.part:
                steps[own - 1] = steps[own - 1].removesuffix("s")  # hands[0] is a hand
        if feature.how != COUNT and (item := _item_of(feature)) and (label := self._labels[item[0]].get(item[1])):
            words = [step for step in steps if not step.isdigit()]
            return f"{owner or 'the '}{' '.join(words)} {'at' if len(steps) - len(words) > 1 else 'of'} {label}"
        path = "".join(f"[{step}]" if step.isdigit() else f" {step}" for step in steps).strip()
        is_noun = "[" not in path and bool(feature.part or not path.endswith("s"))
        return f"bit {feature.item} of " * (feature.how == BIT) + (owner or "the " * is_noun) + path

    def _card(self, feature: Feature, card: int) -> str:
        if ids := self._rows.get(feature.name if feature.part == "all" else shape_of(feature.name)):
            return str(ids[card])
        if type(self._game).card_name is TurnGame.card_name:
            labels = self._labels.get(feature[:2]) or self._labels.get((feature.name, "count"), {})
            return labels.get(card, f"card {card}")
        seats_piles = (leaf for shape, leaf in self._leaves.items() if leaf.slot.is_pile and "#" in shape)
        path = (self._leaves.get(shape_of(feature.name)) or next(seats_piles)).path
        return str(self._game.card_name(self._spec, [step for step in path if isinstance(step, str)][-1], card))


def _is_one(amount: str) -> bool:
    return amount.split()[-1] == "1"


def _item_of(feature: Feature) -> tuple[tuple[str, str], int] | None:
    """The group that it is one of, and its number there: a card, a bit, or a place in an array."""
    if feature.how in (COUNT, BIT):
        return (feature.name, feature.part), feature.item
    array, _, last = feature.name.rpartition(".")
    return ((array, ""), int(last)) if last.isdigit() and not feature.part else None


def _amount(condition: Condition) -> str:
    feature, low, high = condition
    ends = [_least_in(low) if low > -FAR else 0, _least_in(high + 1) - 1 if high < FAR else 0]
    least, most = (f"{end:,}" for end in ends)
    if feature.how == REAL and feature.detail:
        least, most = (f"{edge * 2.0**-feature.detail:.4g}" for edge in (ends[0] - 0.5, ends[1] + 0.5))
    if low == -FAR:
        return "0" if most == "0" and feature.low == 0 else f"at most {most}"
    return f"at least {least}" if high == FAR else least if least == most else f"from {least} to {most}"


def _least_in(number: int) -> int:
    """The least value that `bin_of` puts in this bin."""
    if number < -EXACT:
        return -_least_in(-number)
    octave, step = divmod(number - EXACT, BINS_AN_OCTAVE)
    return number if number < EXACT else (EXACT + step * EXACT // BINS_AN_OCTAVE) << octave
