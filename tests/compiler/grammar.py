"""Random rules from a typed grammar. In a template, <I> is an expression, <$I> a variable, and <I x> may also use x."""

import random
import re

# I int, N any number, B condition, M int or None, L list, W list of lists, T tuple, P a pair, D dict, C Counter,
# S set, Q deque, G iterator, F function, O object, E effect, X anything that gives whole numbers in order.
_SIMPLE = {
    "I": "a ¦ b ¦ a ¦ b ¦ 0 ¦ 1 ¦ 2 ¦ 3 ¦ -1 ¦ 7 ¦ s.row[1]",
    "N": "a ¦ b ¦ 0.5 ¦ a / 4 ¦ b * 0.1 ¦ True ¦ 2 ¦ -0.0",
    "B": "a > b ¦ a % 2 ¦ b < 2 ¦ True",
    "M": "None ¦ a ¦ s.last ¦ (a if b > 0 else None)",
    "L": "[a, b, 3] ¦ [] ¦ list(s.hand) ¦ [2, a, 2, b, 5] ¦ list(range(b, 14))",
    "W": "[[a], [b, 1]] ¦ [[], [4]] ¦ [[1, 2]] * 2",
    "T": "(a, b, 1) ¦ () ¦ (1, 2) ¦ (b,)",
    "P": "Pos(a, b) ¦ SPOTS[a % 3] ¦ (b, 1) ¦ Pos(count=a, x=1)",
    "D": "{a: b, 2: 3} ¦ {} ¦ dict(PRICES) ¦ defaultdict(int) ¦ {1: a, 0: b, 5: 5}",
    "C": "Counter(s.hand) ¦ Counter() ¦ Counter([a, b, 2]) ¦ STOCK.copy()",
    "S": "{a, b} ¦ set() ¦ set(s.hand) ¦ frozenset((a, 2)) ¦ set(ODD)",
    "Q": "deque([a, b, 4]) ¦ deque() ¦ deque(s.hand, 4)",
    "G": "iter(s.hand) ¦ count_from(a) ¦ iter([a, b, 1])",
    "F": "abs ¦ adder(a) ¦ (lambda x: x + b) ¦ operator.neg ¦ Level(b)",
    "O": "Box(a) ¦ Box(b, [1, a]) ¦ Chest(b)",
    "E": "Hit(a) ¦ Heal(b) ¦ EFFECTS[a % 5] ¦ ('draw', a)",
    "X": "s.hand ¦ s.row ¦ PRIMES ¦ range(a) ¦ (a, b) ¦ s.piles[a % 2] ¦ RAGGED[b % 3]",
}
_COMPOUND = {
    "I": """(<I> + <I>) ¦ (<I> - <I>) ¦ (<I> * <I> % 101) ¦ (<I> // (<I> or 2)) ¦ (<I> % (<I> or -3)) ¦ (<I> & <I>)
        ¦ (<I> << <I> % 4) ¦ ~<I> ¦ abs(<I>) ¦ int(<N>) ¦ round(<N>) ¦ math.floor(<N>) ¦ (<I> if <B> else <I>)
        ¦ (<M> or <I>) ¦ (<I> and <I>) ¦ len(<L>) ¦ len(<D>) ¦ len(<S>) ¦ len(<Q>) ¦ len(<T>) ¦ len(<O>) ¦ sum(<X>)
        ¦ sum(<S>) ¦ max(<X>, default=<I>) ¦ min(<X>, key=lambda x: <I x>, default=0) ¦ max(<S>, default=0)
        ¦ max(<I>, <I>, <I>) ¦ max(0, 1, *<L>) ¦ next(<G>, <I>) ¦ next(<$G>, -1) ¦ <F>(<I>) ¦ <$F>(<I>) ¦ <$F>(<I>)
        ¦ (<L> or [0])[-1] ¦ (<T> + (1,))[0] ¦ <L>.count(<I>) ¦ [*<L>, 2].index(2) ¦ (<$L>.pop() if <$L 1> else 0)
        ¦ <P>[0] ¦ Pos(*<P>).count ¦ Pos(*<P>).size ¦ <D>.get(<I>, <I>) ¦ <D>.pop(<I>, 0) ¦ <D>.setdefault(<I>, <I>)
        ¦ PRICES.get(<I>, 1) ¦ <C>[<I>] ¦ STOCK[<I>] ¦ <C>.total() ¦ <O>.n ¦ <O>.worth() ¦ <Q>.count(<I>)
        ¦ weighed(*<T>) ¦ weighed(<I>, *<L>, scale=<I>) ¦ weighed(scale=<I>, more=1) ¦ deal((<$L>, <$L>), <I>)
        ¦ deal((<$L>, <$L>) if <B> else (<$L>,), <I>) ¦ deal(<W>, <I>) ¦ ways(<I> % 60) % 100 ¦ paths(0, frozenset())
        ¦ paths(<I> % 3, set()) ¦ bisect.bisect(<L>, <I>) ¦ bisect.bisect_left(sorted(<X>), <I>, key=<F>)
        ¦ functools.reduce(lambda x, y: <I x y> % 50, <X>, <I>) ¦ math.gcd(<I>, <I>, 12) ¦ math.lcm(<I>, <I>)
        ¦ math.comb(<I> % 9, <I> % 5) ¦ math.perm(<I> % 6, <I> % 4) ¦ math.isqrt(abs(<I>)) ¦ (<I>).bit_length()
        ¦ pow(<I>, <I> % 5, 13) ¦ divmod(<I>, 3)[1] ¦ round(<I> * 5, -1) ¦ int(WHOLES[<I> % 3]) ¦ note(s, <N>)
        ¦ operator.itemgetter(1)(<P>) ¦ (Trait(<I> % 4) | Trait.FLYING).value ¦ (<$I 2> := <I> % 50)""",
    "N": """<I> ¦ <I> ¦ (<N> + <N>) ¦ (<N> - <N>) ¦ small(<N> * <N>) ¦ (<N> / (<N> or 2)) ¦ (<N> // (<N> or 0.5))
        ¦ (<N> % (<N> or -1.5)) ¦ -<N> ¦ abs(<N>) ¦ max(<N>, <N>) ¦ min(<N>, <N>, <N>) ¦ (<N> if <B> else <N>)
        ¦ (<N> or <N>) ¦ (<B> and <N>) ¦ bool(<B>) ¦ sum(<N x> for x in <X>) ¦ sum([<N>, <N>, 0.1, 0.2], <N>)
        ¦ MIXED[<I> % 4] ¦ Hand(<I> % 3) ¦ round(float(<N>), <I> % 3) ¦ math.hypot(<N>, <N>) ¦ math.dist(<P>, <P>)
        ¦ math.fsum(<N x> / 3 for x in <X>) ¦ math.sqrt(abs(<N>)) ¦ math.atan(<N>) ¦ math.modf(<N>)[0] ¦ <N> ** 2
        ¦ (<I> or 2) ** (<I> % 5 - 2)
        ¦ math.log1p(abs(<N>)) ¦ math.degrees(<N>) ¦ math.prod([<N>, <N>]) ¦ {<N>: 1.5, <N>: 2}.get(<N>, True)
        ¦ sorted([<N>, <N>, <N>])[1] ¦ max({<I>, float(<N>)} & {<I>, 1.0, 2}, default=0) ¦ max([<N>, -math.inf])
        ¦ float(REALS[<I> % 3] * <I>) ¦ int((WHOLES[<I> % 3] > 0) + (REALS[<I> % 3] > 0)) ¦ WHOLES[<I> % 3] // 2""",
    "B": """(<I> < <I>) ¦ (<N> == <N>) ¦ (<N> > <N>) ¦ (<I> <= <I> < <I>) ¦ (not <B>) ¦ (<B> and <B>) ¦ (<B> or <B>)
        ¦ (<M> is None) ¦ (<M> == <I>) ¦ <L> ¦ <D> ¦ <O> ¦ <Q> ¦ <T> ¦ (<I> in <X>) ¦ (<I> in <S>) ¦ (<N> in <D>)
        ¦ (<I> in ODD) ¦ (<I> in {1, 2, 5}) ¦ (<I> not in <Q>) ¦ (<P> in SPOTS) ¦ (<P> in {<P>, (1, 1)}) ¦ (<L> in <W>)
        ¦ (<L> == <L>) ¦ (<L> < <L>) ¦ (<T> >= <T>) ¦ (<P> != <P>) ¦ (<$L> is <$L>) ¦ (<$O> is <O>) ¦ (<O> == <O>)
        ¦ (<D> == <D>) ¦ (<C> == <C>) ¦ (<C> < <C>) ¦ (<C> != <D>) ¦ (<S> <= <S>) ¦ (<S> > <S>) ¦ (<S> == <S>)
        ¦ (<D>.keys() == <S>) ¦ (<D>.keys() <= <C>.keys()) ¦ ((<I>, <I>) in <D>.items()) ¦ <S>.isdisjoint(<X>)
        ¦ <S>.issubset(<X>) ¦ (<Q> == <Q>) ¦ any(<B x> for x in <X>) ¦ all(<B x> for x in <X>) ¦ (<E> == <E>)
        ¦ isinstance(<N>, int) ¦ isinstance(<N>, float | bool) ¦ isinstance(<E>, (Hit, Pos)) ¦ isinstance(<O>, Chest)
        ¦ isinstance(<S>, set) ¦ (type(<P>) is Pos) ¦ (Hand(<I> % 3) > Hand(<I> % 3)) ¦ (<I> < Hand(<I> % 3))
        ¦ (Level(<I>) >= Level(<I>)) ¦ (Level(<I>) != <I>) ¦ (Hit(<I>) < Hit(<I>, <I>)) ¦ (<E> in {Hit(1), <E>})
        ¦ math.isclose(<N>, <N>) ¦ (Trait.UNDEAD in Trait(<I> % 4)) ¦ (frozenset(<X>) in {frozenset(<S>)})""",
    "M": "<I> ¦ <D>.get(<I>) ¦ next(<G>, None) ¦ (<M> if <B> else None) ¦ max(<X>, default=None)",
    "L": """list(<X>) ¦ [<I x> for x in <X>] ¦ [<I x y> for x in <X> for y in <T> if <B x y>] ¦ (<L> + <L>)
        ¦ (<L> * (<I> % 3)) ¦ <L>[<I> :] ¦ <L>[<M> : <M> : <I> or -1] ¦ <L>.copy() ¦ [<I>, *<X>] ¦ sorted(<X>)
        ¦ sorted(<S>) ¦ sorted(<X>, key=lambda x: <N x> % 3, reverse=bool(<B>)) ¦ (<L> if <B> else <L>) ¦ <O>.items
        ¦ sorted(range(40), key=lambda x: (x * <I> % 7, -x % 3)) ¦ sorted([*<X>, *range(20, a, -1), *<X>], key=<F>)
        ¦ (<W> or [[]])[0] ¦ (<$W> or [<$L>])[-1]
        ¦ heapq.nlargest(<I>, <X>, key=<F>) ¦ heapq.nsmallest(2, <X>) ¦ [x for x, _ in <C>.most_common(<M>)]
        ¦ [f(1) for f in [lambda y: <I x y> for x in <X>]] ¦ [x.amount for x in sorted([Hit(<I>), Hit(<I>, 2)])]""",
    "W": """[<L>, <$L>] ¦ [<L x> for x in <T>] ¦ [<$L>] * 2 ¦ [list(x) for x in zip(*<W>)] ¦ sorted(<W>) ¦ <W>[::-1]
        ¦ [list(y) for _, y in itertools.groupby(<X>, lambda x: x % 2)] ¦ [list(x) for x in itertools.pairwise(<X>)]""",
    "T": """tuple(<X>) ¦ (<I>, <I>) ¦ (*<T>, <I>) ¦ (<T> + <T>) ¦ <T>[1:] ¦ <T>[: <I>] ¦ (<T> if <B> else <T>)
        ¦ (<T> * 2) ¦ tuple(<P>) ¦ max(itertools.combinations(<T>, 2), default=()) ¦ divmod(<I>, 4)""",
    "P": """(<I>, <I>) ¦ Pos(<I>, <I>) ¦ (Pos(<I>) + <P>) ¦ -Pos(*<P>) ¦ Pos(*<P>)._replace(x=<I>) ¦ max(<P>, <P>)
        ¦ (<P> if <B> else <P>) ¦ next(enumerate(<X>, <I>), (0, 0)) ¦ min(<D>.items(), default=(1, 2))""",
    "D": """{<I x>: <I x> for x in <X>} ¦ dict(zip(<X>, <X>)) ¦ <D>.copy() ¦ (dict(<D>) | PRICES) ¦ {**<D>, <I>: <I>}
        ¦ dict.fromkeys(<X>, <I>) ¦ defaultdict(lambda: <I>, <D>) ¦ <C> ¦ (<D> if <B> else <D>)""",
    "C": "Counter(<X>) ¦ (<C> + <C>) ¦ (<C> - <C>) ¦ (<C> & STOCK) ¦ (<C> | <C>) ¦ +<C> ¦ -<C> ¦ Counter(dict(<D>))",
    "S": """set(<X>) ¦ frozenset(<X>) ¦ {<I x> for x in <X>} ¦ (<S> | <S>) ¦ (<S> & <S>) ¦ (<S> - <S>) ¦ (<S> ^ <S>)
        ¦ <S>.union(<X>, <T>) ¦ <S>.intersection(<X>) ¦ <S>.difference(<X>) ¦ <S>.copy() ¦ (<D>.keys() & <S>)
        ¦ (<D>.keys() - <L>) ¦ (<S> | <C>.keys()) ¦ {<I>, *<X>} ¦ (ODD - <S>)""",
    "Q": "deque(<X>) ¦ deque(<X>, maxlen=<I> % 5) ¦ <Q>.copy()",
    "G": """iter(<X>) ¦ (<I x> for x in <X>) ¦ (<I x> for x in <X> if <B x>) ¦ map(<F>, <X>) ¦ reversed(<L>)
        ¦ map(lambda x, y: <I x y>, <X>, <X>) ¦ filter(None, <X>) ¦ filter(<F>, <X>) ¦ reversed(<D>) ¦ reversed(<Q>)
        ¦ count_from(<I>) ¦ leaves(<L>, 2) ¦ (x - y for x, y in zip(<X>, <X>)) ¦ (x * y for x, y in enumerate(<X>))
        ¦ (x + y for x, y in <D>.items()) ¦ itertools.chain(<X>, <X>) ¦ itertools.chain.from_iterable(<W>)
        ¦ itertools.islice(<X>, <I> % 4) ¦ itertools.islice(itertools.count(<I>, 2), <I> % 3, 7, 2)
        ¦ itertools.islice(itertools.cycle(<X>), 7) ¦ itertools.accumulate(<X>, initial=<M>) ¦ itertools.repeat(<I>, 2)
        ¦ itertools.takewhile(<F>, <X>) ¦ itertools.dropwhile(lambda x: <B x>, <X>) ¦ itertools.compress(<X>, <X>)
        ¦ (x - 2 * y for x, y in itertools.product(<T>[:3], <L>[:3]))
        ¦ map(sum, itertools.product((1, a), repeat=b % 3))
        ¦ (x - 2 * y for x, y in itertools.combinations(<L>[:5], 2))
        ¦ (x[0] for x in itertools.permutations(<T>[:3]) if x)
        ¦ (weighed(*x) for x in itertools.permutations(<L>[:4], <I> % 3)) ¦ <C>.elements()
        ¦ (weighed(*x) for x in itertools.combinations_with_replacement(<T>[:3], <I> % 3))
        ¦ itertools.starmap(operator.sub, itertools.zip_longest(<X>, <X>, fillvalue=9))
        ¦ (x for x, _ in itertools.groupby(<X>)) ¦ (<G> if <B> else <G>)""",
    "F": """(lambda x: <I x>) ¦ (lambda x, y=<I>: <I x y>) ¦ adder(<I>) ¦ functools.partial(operator.mul, <I>)
        ¦ (<F> if <B> else <F>) ¦ <L>.count ¦ [abs, operator.neg, ways][<I> % 2] ¦ Level(<I>)""",
    "O": "Box(<I>, <L>) ¦ <O>.put(<I>) ¦ Chest(<I>) ¦ (<O> if <B> else <O>) ¦ dataclasses.replace(Box(1, <$L>), n=<I>)",
    "E": "Hit(<I>, times=<I>) ¦ Heal(<I>) ¦ (<E> if <B> else <E>) ¦ ('draw', <I>) ¦ ('move', <I>, <I>)",
    "X": """<L> ¦ <L> ¦ <$L> ¦ <T> ¦ <G> ¦ <G> ¦ <$G> ¦ <D> ¦ <D>.values() ¦ <D>.keys() ¦ <Q> ¦ <O> ¦ <P>
        ¦ range(<I> % 9, <I> % 9, <I> or 1) ¦ (<X> if <B> else <X>)""",
}
_KEPT_SMALL = {"I": "{} % 1009", "N": "small({})", "L": "short({})", "T": "short({})", "W": "short({})"}
_STEPS = """<$L>.append(<I>) ¦ <$L>.insert(<I>, <I>) ¦ <$L>.extend(<T>) ¦ <$L> += <L>[:4] ¦ <$L>.reverse() ¦ <$L>.sort()
    ¦ <$L>.sort(key=<F>, reverse=bool(<B>)) ¦ <$L 1>.sort(key=<$L 1>.count) ¦ <$L>[<I> : <I>] = <T> ¦ del <$L>[<I> :: 2]
    ¦ del <$L>[<I> : <I>] ¦ <$L>.clear() ¦ <$L> *= <I> % 2 ¦ if <$L 1>: <$L 1>[<I> % len(<$L 1>)] += <I> % 9
    ¦ if a in <$L 1>: <$L 1>.remove(a) ¦ heapq.heappush(<$L>, <I>) ¦ heapq.heapify(<$L>) ¦ bisect.insort(<$L>, <I>)
    ¦ if <$L 1>: note(s, heapq.heappop(<$L 1>)) ¦ note(s, heapq.heappushpop(<$L>, <I>)) ¦ <$W>.append(<$L>)
    ¦ <$D>[<I>] = <I> ¦ <$D>.update(<D>) ¦ <$D>.pop(<I>, None) ¦ if <$D 1>: note(s, <$D 1>.popitem()[0]) ¦ <$D>.clear()
    ¦ if b in <$D 1>: del <$D 1>[b] ¦ <$C>[<I>] += <I> % 4 ¦ <$C>.update(<X>) ¦ <$C>.subtract(<X>) ¦ <$C> -= STOCK
    ¦ del <$C>[<I>] ¦ <$S> |= <S> ¦ <$S> -= {<I>, 2} ¦ <$S> &= <S> ¦ <$S> ^= {<I>} ¦ <$Q>.append(<I>)
    ¦ if isinstance(<$S 1>, set): <$S 1>.add(<I>) ¦ if isinstance(<$S 1>, set): <$S 1>.discard(<I>)
    ¦ <$Q>.appendleft(<I>) ¦ <$Q>.rotate(<I>) ¦ <$Q>.extendleft(<T>) ¦ if <$Q 1>: note(s, <$Q 1>.popleft())
    ¦ if <$Q 1>: note(s, <$Q 1>.pop()) ¦ if a in <$Q 1>: <$Q 1>.remove(a) ¦ if <$Q 1>: <$Q 1>[-1] = <I>
    ¦ <$Q>.reverse() ¦ <$O>.n += <I> % 9 ¦ <$O>.items = <$L> ¦ <$O>.put(<I>) ¦ <$I>, <$I> = <P>
    ¦ <$I>, *<$L> = [*<L>, 1]
    ¦ *<$L>, <$I>, <$I> = (1, *<T>, b) ¦ <$L 1>, <$L 2> = <$L 2>, <$L 1> ¦ <$G 1>, <$G 2> = <$G 2>, <G>
    ¦ <$I> += <I> % 9 ¦ <$N> += small(<N>) ¦ s.row[<I> % 4] = <I> ¦ s.last = <M> ¦ s.yes = bool(<B>) ¦ s.hand = <L>[:6]
    ¦ s.hand.sort(key=<F>) ¦ s.row.sort(key=s.row.count) ¦ if len(s.hand) < 8: s.hand.insert(<I>, <I>)
    ¦ s.hand[1:3] = <T>[:2] ¦ s.units[<I> % 2].hurt(<I>) ¦ note(s, <N>) ¦ note(s, <M>) ¦ note(s, bool(<B>))"""
_BLOCKS = (
    "if <B>:\n<>\nelse:\n<>",
    "if <B>:\n<>",
    "for <$I> in <X>:\n    tick(s)\n<>",
    "for <$I> in <X>:\n    tick(s)\n    if <B>: continue\n<>\n    if <B>: break\nelse:\n<>",
    "for <$I> in range(3):\n    tick(s)\n<>",
    "for <$I 1> in range(25):\n    tick(s)\n    <$D 1>[<$I 1> * 7 % 19] = 1\n    <$D 1>.pop(<I> % 19, 0)",
    "for <$L> in <W>:\n    tick(s)\n<>",
    "for _ in range(2):\n    while <B>:\n        tick(s)\n<>>\n        if s.grid[0][0] % 3 == 0: break",
    "def <$F>(x):\n    <nonlocal>\n    tick(s)\n<>\n    return <I x> % 97",
    "def <$F 1>(x):\n    tick(s)\n    return <I x> % 97 if x % 4 == 0 else <$F 1>(x % 4 - 1) + 1",
    "def stream(x):\n    <nonlocal>\n    for y in <X>:\n        tick(s)\n        yield <I x y>\n<>>\n"
    "    yield from <T>\n<$G> = stream(<I>)",
    "match <E>:\n    case Hit(<$I>, times=1):\n<>>\n    case Heal(amount=<$I 1>) | ('draw', <$I 1>) if <B>:\n<>>\n"
    "    case ('move', *<$L>):\n<>>\n    case _:\n<>>",
    "match <T>:\n    case (): note(s, 5)\n    case (1, <$I 1>) | (<$I 1>, 2, _): note(s, 6)\n"
    "    case [<$I>, *_, 1]:\n<>>",
    "match <N>:\n    case True: note(s, 5)\n    case int(x): note(s, x)\n    case float() | Hand.ROCK:\n<>>",
)
_NOTED = {
    "I N M": "note(s, {})",
    "L T P Q G D C": "for item in itertools.islice({}, 50): note(s, item)",
    "D C": "for item in {}.values(): note(s, item)",
    "S": "for item in sorted({}): note(s, item)",
    "W": "for item in {}: note(s, sum(item) + len(item) / 8)",
    "O": "note(s, {}.worth())",
    "F": "note(s, {}(2))",
    "E": "note(s, {} == Hit(a))",
}
IMPORTS = """import bisect, dataclasses, functools, heapq, itertools, math, operator
from collections import Counter, defaultdict, deque
from tests.compiler.pieces import *
"""
_HOLE = re.compile(r"<(\$?)([A-Z])((?: \w)*)>")


def _split(text):
    return [" ".join(each.split()) for each in text.split("¦")]


class Writer:
    """Each rule draws on a few types only, so that its statements meet in the same variables."""

    def __init__(self, seed):
        self._random, self._used = random.Random(seed), {}
        self._types = ["I", *self._random.sample("NMLLLWTPDCSQGGFFOE", 3)]

    def _variable(self, sort, named=None, tag=""):
        name = f"{sort.lower()}{self._random.randrange(2)}"
        name = named.setdefault((sort, tag), name) if tag else name
        self._used[name] = sort
        return name

    def _pick(self, templates):
        """Those that use the rule's own types are likelier."""
        weights = [4 if any(hole[1] in self._types[1:] for hole in _HOLE.findall(each)) else 1 for each in templates]
        return self._random.choices(templates, weights)[0]

    def _expression(self, sort, depth, bound):
        roll = self._random.random()
        if bound and sort in "IN" and roll < 0.4:
            return self._random.choice(bound)
        if sort in self._types and roll < (0.7 if depth <= 0 else 0.3):
            return self._variable(sort)
        if depth <= 0 or roll > 0.85:
            return f"({self._random.choice(_split(_SIMPLE[sort]))})"
        return f"({self._filled(self._pick(_split(_COMPOUND[sort])), depth - 1, bound)})"

    def _filled(self, template, depth, bound=()):
        named = {}

        def fill(hole):
            if hole[1]:
                return self._variable(hole[2], named, hole[3])
            return self._expression(hole[2], depth, (*bound, *hole[3].split()))

        return _HOLE.sub(fill, template)

    def _statement(self, nesting):
        roll = self._random.random()
        if roll < 0.4:
            sort = self._random.choice(self._types)
            return f"{self._variable(sort)} = {_KEPT_SMALL.get(sort, '{}').format(self._expression(sort, 2, ()))}"
        if roll < 0.72 or not nesting:
            return self._filled(self._pick(_split(_STEPS)), 1)

        def block(hole):
            lines = "\n".join(self._statement(nesting - 1) for _ in range(self._random.randint(1, 2))).splitlines()
            return "\n".join("    " * (len(hole[0]) - 1) + line for line in lines)

        text = re.sub(r"<>>?", block, self._filled(self._pick(_BLOCKS), 1))
        return text.replace("<nonlocal>", f"nonlocal {', '.join(self._used)}")

    def statements(self):
        """The opening, the body and the closing, which notes every variable in the state."""
        body = [self._statement(2) for _ in range(self._random.randint(2, 5))]
        opening = [f"{name} = {self._random.choice(_split(_SIMPLE[sort]))}" for name, sort in self._used.items()]
        closing = [
            template.format(name)
            for name, sort in self._used.items()
            for sorts, template in _NOTED.items()
            if sort in sorts
        ]
        return opening, body, closing


def source_of(opening, body, closing):
    lines = "\n".join([*opening, *body, *closing, "return 0"]).splitlines()
    return "def rule(s, a, b):\n" + "".join(f"    {line}\n" for line in lines)
