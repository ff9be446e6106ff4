"""Changes to a function's statements, so that it can ask and announce. Python and machine code share them."""

from workbench.compiler.bytecode import Statement
from workbench.compiler.primitives import ASKED

Blocks = dict[int, list[Statement]]
Makers = dict[str, Statement]
ASKERS = ("ask", "ask_all")
BLANK = "…"


def makers_of(blocks: Blocks) -> Makers:
    return {each.target: each for block in blocks.values() for each in block if each.target and each.target[0] == "$"}


def called_name(call: Statement, makers: Makers) -> str:
    """The last word before the brackets."""
    maker = makers.get(call.operands[0]) if call.operation in ("call", "call_spread") else None
    if maker is None:
        return ""
    if maker.detail is getattr:
        return str(makers[maker.operands[1]].detail)
    return str(maker.detail) if maker.operation == "global" else "".join(maker.operands[:1]).partition("#")[0]


def prepared(blocks: Blocks) -> Blocks:
    makers = makers_of(blocks)
    for made in makers.values():
        if called_name(made, makers) == "announce" and _is_the_kits(makers[made.operands[0]], makers):
            for operand in makers.keys() & made.operands[1:]:
                _keep_wording_apart(makers[operand], makers)
    for pause in [each for block in blocks.values() for each in block if each.operation == "yield"]:
        if (call := makers.get(pause.operands[0])) and (name := called_name(call, makers)) in ASKERS:
            for operand in call.operands[1:]:
                _keep_wording_apart(makers[operand], makers)
            if name == "ask_all":
                _ask_each_afresh(blocks, pause, call, makers)
    return blocks


def _is_the_kits(function: Statement, makers: Makers) -> bool:
    owner = makers.get(function.operands[0]) if function.detail is getattr else None
    return owner is not None and (owner.operation, owner.detail) == ("global", "kit")


def _keep_wording_apart(text: Statement, makers: Makers) -> None:
    """An f-string becomes (its fixed words, a pattern, *values), so it is one question whatever fills it."""
    if text.operation != "apply" or text.detail not in ("joined_text", "formatted"):
        return
    pieces = [makers[name] for name in text.operands] if text.detail == "joined_text" else [text]
    fixed, pattern, values = "", "", []
    for piece in pieces:
        given = makers[piece.operands[1]] if piece.operands[1:] else None
        if piece.operation == "constant":
            fixed, pattern = fixed + piece.detail, pattern + piece.detail.replace("{", "{{").replace("}", "}}")
        elif piece.detail == "formatted" and (given is None or given.operation == "constant"):
            fixed, pattern = fixed + BLANK, f"{pattern}{{:{given.detail if given else ''}}}"
            values.append(piece.operands[0])
        else:
            return
    for piece in pieces:
        piece.operation, piece.operands, piece.detail = "constant", (), None
    text.operation, text.operands, text.detail = "worded", tuple(values), (fixed, pattern)


def _ask_each_afresh(blocks: Blocks, pause: Statement, call: Statement, makers: Makers) -> None:
    """The options are worked out again for each seat. To keep them would keep the others' cards from a new deal."""
    first, line, name = makers[call.operands[0]], pause.line, str(pause.target)
    while first.operands and first.operands[0] in makers:
        first = makers[first.operands[0]]
    again, waiting, onward = _split(blocks, first), _split(blocks, pause), min(blocks) - 1
    polling = next(block for block in blocks.values() if block[-1].exits == (waiting,))
    blocks[onward] = [Statement("apply", line, name, (f"{name}.all",), "present"), *blocks[waiting][1:]]
    polling[-1:] = [
        Statement("poll", line, f"{name}.all", pause.operands),
        Statement("branch", line, operands=(f"{name}.all",), exits=(onward, waiting)),
    ]
    blocks[waiting] = [
        Statement("constant", line, f"{name}.asked", detail=ASKED),
        Statement("yield", line, f"{name}.sent", (f"{name}.asked",)),
        Statement("jump", line, exits=(again,)),
    ]


def _split(blocks: Blocks, first: Statement) -> int:
    block, label = next(block for block in blocks.values() if first in block), min(blocks) - 1
    blocks[label] = block[(place := block.index(first)) :]
    block[place:] = [Statement("jump", first.line, exits=(label,))]
    return label
