"""The best field by OR-Tools CP-SAT, with a tight formulation: a variable for each edge and pair of crops.

An edge's variables must add up to each of its plots' own, so the linear relaxation is the local polytope.
"""

from tests.farm.oracle import NEIGHBOURS, OPENING_ORDER, Season
from tests.programs import needs_package

_POINT, _PERCENT = 1_000_000, 100  # whole numbers that are exact for tables given to two decimals


def proven_field(spec, season, plots=24, locks=None):
    needs_package("ortools")
    from ortools.sat.python import cp_model

    rules, model, locks = Season(spec, season), cp_model.CpModel(), locks or {}
    places = OPENING_ORDER[:plots]
    crops = [*rules.crops, *[None] * any(bonus < 0 for bonus in rules.bonus.values())]
    options = {place: [locks[place]] if place in locks else crops for place in places}
    holds = {(place, crop): model.new_bool_var("") for place in places for crop in options[place]}
    terms = [(rules.yields.get(crop, 0), variable) for (_, crop), variable in holds.items()]
    for place in places:
        model.add_exactly_one(holds[place, crop] for crop in options[place])
        for other in NEIGHBOURS[place]:
            if other > place and other in options:
                both = {(a, b): model.new_bool_var("") for a in options[place] for b in options[other]}
                for a in options[place]:
                    model.add(sum(both[a, b] for b in options[other]) == holds[place, a])
                for b in options[other]:
                    model.add(sum(both[a, b] for a in options[place]) == holds[other, b])
                for (a, b), variable in both.items():
                    if a in rules.crops and b in rules.crops:
                        bonus = rules.factors["pair_strength"] * rules.bonus.get((a, b), 0)
                        terms.append((bonus * (rules.yields[a] + rules.yields[b]), variable))
    most = round(60 * _POINT * max(weight for weight, _ in terms))
    total = model.new_int_var(0, most, "")
    model.add(total == sum(round(_POINT * weight) * variable for weight, variable in terms))
    multiplier = _PERCENT
    for key, crop in rules.crops.items():
        if crop["field_bonus"]:
            counted = model.new_int_var(0, crop["cap"], "")
            model.add(counted <= sum(variable for (_, held), variable in holds.items() if held == key))
            multiplier += round(_PERCENT * crop["field_bonus"]) * counted
    factor, score = model.new_int_var(_PERCENT, 4 * _PERCENT, ""), model.new_int_var(0, 4 * _PERCENT * most, "")
    model.add(factor == multiplier)
    model.add_multiplication_equality(score, [total, factor])
    model.maximize(score)
    solver = cp_model.CpSolver()
    solver.parameters.num_workers, solver.parameters.linearization_level = 1, 2
    solver.parameters.absolute_gap_limit = 0
    assert solver.solve(model) == cp_model.OPTIMAL
    return {place: crop for (place, crop), variable in holds.items() if solver.value(variable)}
