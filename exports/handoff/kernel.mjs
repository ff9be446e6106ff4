// Ashdeck's frozen rules, in integers. It imports nothing, and runs as it is under Node and in a browser.
//
//   const fight = start(spec);      // or start(spec, seed)
//   act(fight, "p0");               // plays the first card of the hand; "e" ends the turn
//   digest(run(spec));              // the spec's own script, as one line to compare with another host's

const MODULUS = 2147483647;
const MULTIPLIER = 48271; // state * MULTIPLIER stays below 2^47, so a double holds it exactly
const MOVE = /^(e|p(0|[1-9][0-9]{0,3}))$/;

/** The opening state of a fight. Its piles hold the spec's card objects. */
export function start(spec, seed = spec.seed ?? 1) {
  checkSpec(spec);
  checkNumber("seed", seed, 1, MODULUS - 1);
  const { params } = spec;
  const deck = spec.cards.flatMap((card) => Array(card.count).fill(card));
  let state = seed;
  for (let i = deck.length - 1; i >= 1; i--) {
    state = (state * MULTIPLIER) % MODULUS;
    const j = state % (i + 1);
    [deck[i], deck[j]] = [deck[j], deck[i]];
  }
  return {
    params,
    hand: deck.slice(0, params.handSize),
    draw: deck.slice(params.handSize),
    discard: [],
    playerHp: params.playerHp,
    enemyHp: params.enemyHp,
    energy: params.energyMax,
    block: 0,
    turn: 1,
    played: 0,
    dealt: 0,
    gold: 0,
    over: false,
    won: false,
  };
}

/** Why a move cannot be made now, or null if it can. Text that is no move at all throws. */
export function refusal(fight, move) {
  if (typeof move !== "string" || !MOVE.test(move)) {
    throw new Error(`unknown move ${JSON.stringify(move)}. Allowed: "e", "p0", "p1", ...`);
  }
  if (fight.over) return "the fight is over";
  if (move === "e") return null;
  const card = fight.hand[Number(move.slice(1))];
  if (!card) return `there is no card ${move}`;
  if (card.cost > fight.energy) return `${card.id} costs ${card.cost} energy, and only ${fight.energy} is left`;
  return null;
}

/** Make a move, in place. Returns false, and changes nothing, if it is refused. */
export function act(fight, move) {
  if (refusal(fight, move)) return false;
  if (move === "e") endTurn(fight);
  else playCard(fight, Number(move.slice(1)));
  return true;
}

function playCard(fight, slot) {
  const [card] = fight.hand.splice(slot, 1);
  const removed = Math.min(card.damage ?? 0, fight.enemyHp);
  fight.energy -= card.cost;
  fight.block += card.block ?? 0;
  fight.enemyHp -= removed;
  fight.dealt += removed;
  fight.played += 1;
  fight.discard.push(card);
  if (fight.enemyHp === 0) {
    fight.over = fight.won = true;
    fight.gold = fight.params.rewardGold;
  }
}

// Carried out in full even when it loses the fight: the turn advances and the hand is topped up.
function endTurn(fight) {
  const { enemyAttack, energyMax, handSize, punishHp, turnLimit } = fight.params;
  const outOfTurns = fight.turn === turnLimit;
  const lost = Math.max(0, enemyAttack - fight.block) + (outOfTurns ? punishHp : 0);
  fight.playerHp = Math.max(0, fight.playerHp - lost);
  fight.over = fight.playerHp === 0 || outOfTurns;
  fight.block = 0;
  fight.turn += 1;
  fight.energy = energyMax;
  fight.hand.push(...fight.draw.splice(0, handSize - fight.hand.length));
}

/** The fight after a script. Refused moves are skipped, and a script that runs out leaves it unfinished. */
export function run(spec, moves = spec.strategy ?? [], seed = undefined) {
  const fight = start(spec, seed);
  for (const move of moves) act(fight, move);
  return fight;
}

/** The card ids of each pile. The next card to be drawn is the first of `draw`. */
export function zones(fight) {
  const ids = (pile) => pile.map((card) => card.id);
  return { hand: ids(fight.hand), draw: ids(fight.draw), discard: ids(fight.discard) };
}

/** The digest's twelve keys, in alphabetical order. */
export function snapshot(fight) {
  return {
    block: fight.block,
    cardCount: fight.hand.length + fight.draw.length + fight.discard.length,
    damageConserved: fight.dealt === fight.params.enemyHp - fight.enemyHp,
    dealt: fight.dealt,
    enemyHp: fight.enemyHp,
    energy: fight.energy,
    hand: zones(fight).hand,
    over: fight.over,
    played: fight.played,
    playerHp: fight.playerHp,
    turn: fight.turn,
    won: fight.won,
  };
}

export function digest(fight) {
  return JSON.stringify(snapshot(fight));
}

// The rest refuses a spec that these rules would play differently from the workbench.

const PARAMS = {
  enemyAttack: [0, 100000],
  enemyHp: [1, 100000],
  energyMax: [0, 98],
  handSize: [1, 16],
  playerHp: [1, 100000],
  punishHp: [0, 100000],
  rewardGold: [0, 1000000],
  turnLimit: [1, 999],
};
const CARD_NUMBERS = { count: [0, 120], cost: [0, 99], damage: [0, 100000], block: [0, 100000] };

// A spec may spell these out, but only at the values that change nothing.
const RNG = { algo: "lehmer-minstd", mod: MODULUS, mul: MULTIPLIER };
const RULES_OFF = {
  reshuffle: false, discardHand: false, vulnerablePercent: 150, weakPercent: 75, playsPerTurn: 30, intents: [],
};
const EFFECTS_OFF = { hits: 1, draw: 0, energy: 0, strength: 0, vulnerable: 0, weak: 0, exhaust: false };

function checkSpec(spec) {
  const { rng, rules, params, cards, seed, strategy, id, about, targets, origins, ...format } = spec;
  checkOff("", format, { game: "cards", spec_version: 1 });
  checkOff("rng.", rng ?? {}, RNG);
  checkOff("rules.", rules ?? {}, RULES_OFF);
  checkRow("params.", params ?? {}, PARAMS, {});
  if (!Array.isArray(cards)) throw new Error("cards: must be a list");
  for (const { id, name, ...numbers } of cards) {
    if (typeof id !== "string" || !id) throw new Error("cards: each needs an id, as text");
    checkRow(`cards.${id}.`, { damage: 0, block: 0, ...numbers }, CARD_NUMBERS, EFFECTS_OFF);
  }
  checkNumber("the deck's size", cards.reduce((size, card) => size + card.count, 0), 1, 120);
}

function checkRow(prefix, row, bounds, off) {
  const others = { ...row };
  for (const [key, [low, high]] of Object.entries(bounds)) {
    checkNumber(prefix + key, row[key], low, high);
    delete others[key];
  }
  checkOff(prefix, others, off);
}

function checkOff(prefix, given, off) {
  for (const [key, value] of Object.entries(given)) {
    if (JSON.stringify(value) !== JSON.stringify(off[key])) {
      throw new Error(`${prefix}${key}: ${JSON.stringify(value)} is outside the frozen rules`);
    }
  }
}

function checkNumber(path, value, low, high) {
  if (!Number.isInteger(value) || value < low || value > high) {
    throw new Error(`${path}: must be a whole number from ${low} to ${high}, not ${JSON.stringify(value)}`);
  }
}
