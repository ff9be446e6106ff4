"""The golden vectors are fresh, agree with independent code, and catch a faulty port."""

import json
from pathlib import Path

import pytest

import workbench as wb
from tests.cards.oracle import Fight
from workbench.game.replays.snapshots import Tolerance, difference

COMMITTED = Path(__file__).parents[2] / "exports" / "vectors"
MODULUS = 2**31 - 1


def read(name, folder=COMMITTED):
    return json.loads((folder / f"{name}.json").read_bytes())


def answer(name, runs, file="answers.json"):
    Path(file).write_text(json.dumps({"answers_version": 1, "vectors": name, "runs": runs}), encoding="utf-8")
    return file


@pytest.mark.slow
def test_the_committed_vectors_are_fresh(command):
    assert command("vectors")[0] == 0
    fresh = Path("exports/vectors")
    names = sorted(path.stem for path in fresh.iterdir())
    assert names == sorted(path.stem for path in COMMITTED.iterdir()) and {"cards", "farm", "racer", "balloons"} < {
        *names
    }
    for name in names:
        # Ten times the last digit of the coarsest file.
        stale = difference({name: read(name)}, {name: read(name, fresh)}, Tolerance(absolute=1e-4), closed=True)
        assert not stale, "Run `workbench vectors`"
    assert command("check", COMMITTED)[0] == 0


def split_mix(value):
    value = (value + 0x9E3779B97F4A7C15) % 2**64
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 % 2**64
    value = (value ^ value >> 27) * 0x94D049BB133111EB % 2**64
    return value ^ value >> 31


def generator_port(run):
    """Written from docs/porting.md."""
    rng, steps = run["seed"], []
    for step in run["steps"]:
        (verb, n), value = step["move"] if isinstance(step["move"], list) else (step["move"], 1), None
        if verb in ("advance", "skip", "below"):
            rng = rng * pow(48271, n if verb == "skip" else 1, MODULUS) % MODULUS
            value = rng % n if verb == "below" else None
        elif verb == "shuffle":
            value = list(range(n))
            for i in range(n - 1, 0, -1):
                j = (rng := rng * 48271 % MODULUS) % (i + 1)
                value[i], value[j] = value[j], value[i]
        elif verb == "mix":
            value = f"{split_mix(rng):016x}"
        else:
            bits = split_mix(run["seed"] + n * 2**32)
            rng = (bits - 2**64 * (bits >> 63)) % (MODULUS - 1) + 1
        steps.append({"state": {"rng": rng, "value": value}})
    return {"id": run["id"], "opening": {"rng": run["seed"], "value": None}, "steps": steps}


def test_a_port_of_the_generator_passes(command):
    runs = read("generator")["runs"]
    assert [step["state"]["rng"] for step in runs[2]["steps"][:3]] == [914347409, 1379866695, 1192438993]
    code, printed = command("check", answer("generator", [generator_port(run) for run in runs], "generator.json"))
    assert code == 0 and "match all 48 steps" in printed


def cards_port(name, port=Fight):
    """The oracle's answers. The few fields that it does not keep are copied from the vectors."""
    vectors = read(name)
    for run in vectors["runs"]:
        fight = port(vectors["spec"], run["seed"])
        run["opening"] |= json.loads(json.dumps(fight.snapshot()))
        for step in run["steps"]:
            step["refused"] = not fight.allows(step["move"])
            step["state"] = step.get("state", {}) | json.loads(json.dumps(fight.run([step["move"]]).snapshot()))
    return vectors["runs"]


@pytest.mark.parametrize("name", ["cards", "cards-rich"])
def test_the_oracle_passes_as_a_port(command, name):
    assert command("check", answer(name, cards_port(name)))[0] == 0


def test_a_faulty_port_is_told_its_first_wrong_step_and_field(command):
    class HitsHarder(Fight):
        def end_turn(self):
            self.hp -= self.turn == 2
            super().end_turn()

    code, printed = command("check", answer("cards", cards_port("cards", HitsHarder)))
    assert code == 1 and "run 'passive', seed 2, step 2, move \"e\": playerHp is 47, expected 48" in printed


@pytest.mark.parametrize(
    ("edit", "code", "message"),
    [
        (lambda runs: runs[0]["steps"][3]["state"]["cars"]["van"].update(x=0), 1, "step 4, move {"),
        (lambda runs: runs[1]["opening"]["cars"]["van"].pop("x"), 1, "cars.van.x is missing"),
        (lambda runs: runs[1]["opening"].update(tick=1e-9), 1, "tick is 1e-09, expected 0"),
        (lambda runs: runs[1]["opening"].update(train_phase=runs[1]["opening"]["train_phase"] + 9e-4), 0, "match all"),
        (lambda runs: runs[1]["opening"].update(train_phase=runs[1]["opening"]["train_phase"] + 2e-3), 1, "± 0.001"),
        (lambda runs: runs[4]["steps"][1].pop("refused"), 1, "is accepted, and should be refused"),
        (lambda runs: runs[0]["steps"].pop(), 1, "has no answer"),
        (lambda runs: runs[0]["steps"].append({}), 1, "the run has ended"),
        (lambda runs: runs.clear(), 1, "differ in 6 of 6 runs"),
        (lambda runs: runs[0].update(id="tank"), 2, "has no run 'tank'"),
        (lambda runs: runs.append(runs[0]), 2, "used more than once"),
    ],
)
def test_answers_are_held_to_the_vectors(command, edit, code, message):
    edit(runs := read("racer")["runs"])
    result = command("check", answer("racer", runs))
    assert result[0] == code and message in result[1]


def test_answers_to_unknown_vectors_are_bad_input(command):
    code, printed = command("check", answer("answers", []))
    assert code == 2 and "answers.json is neither beside it" in printed


@pytest.mark.parametrize("name", ["farm", "racer", "balloons"])
def test_the_tolerances_admit_doubles_and_not_singles(command, name):
    vectors = read(name)
    spec = wb.replay(COMMITTED / f"{name}.json").spec
    inside = {path: p.value for path, p in spec.parameters().items() if p.value % 1 and p.low < p.value < p.high}
    for error, code in ((1e-12, 0), (1e-7, 1)):
        noisy = spec.change({path: v * (1 + error) for path, v in inside.items() if not path.startswith("track.")})
        Path("noisy.json").write_text(json.dumps(vectors | {"spec": noisy.to_data()}), encoding="utf-8")
        assert command("check", "noisy.json")[0] == code


def test_vectors_never_replace_another_kind_of_file(command, ashdeck):
    before = ashdeck.save("mine.json").read_bytes()
    code, printed = command("vectors", "mine.json", "--out", ".")
    assert code == 2 and "holds no vectors" in printed and [path.read_bytes() for path in Path().iterdir()] == [before]
