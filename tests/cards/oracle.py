"""Ashdeck in plain Python, written from the rules in docs/cards.md. It shares no code with the kernel."""

NO_CONDITIONS = {"strength": 0, "vulnerable": 0, "weak": 0}


class Fight:
    """`data` is a spec as JSON data. `order` deals those card ids in place of a shuffle."""

    def __init__(self, data, seed, order=None):
        self.params, self.rules = data["params"], data.get("rules", {})
        self.cards = {card["id"]: card for card in data["cards"]}
        self.rng = seed
        deck = [card["id"] for card in data["cards"] for _ in range(card["count"])]
        self.draw = list(order) if order else self.shuffled(deck)
        self.hand, self.discard, self.exhausted = [], [], []
        self.hp, self.enemy_hp = self.params["playerHp"], self.params["enemyHp"]
        self.mine, self.theirs = dict(NO_CONDITIONS), dict(NO_CONDITIONS)
        self.block = self.enemy_block = self.played = self.played_this_turn = self.dealt = 0
        self.last_turn = 1
        self.turn, self.energy = 1, self.params["energyMax"]
        self.over = self.won = False
        self.take(self.params["handSize"])

    def shuffled(self, pile):
        for i in range(len(pile) - 1, 0, -1):
            self.rng = self.rng * 48271 % 2147483647
            j = self.rng % (i + 1)
            pile[i], pile[j] = pile[j], pile[i]
        return pile

    def take(self, count):
        for _ in range(count):
            if len(self.hand) == 16:
                return
            if not self.draw and self.rules.get("reshuffle"):
                self.draw, self.discard = self.shuffled(sorted(self.discard, key=list(self.cards).index)), []
            if self.draw:
                self.hand.append(self.draw.pop(0))

    def allows(self, move):
        if self.over or move == "e":
            return not self.over
        slot = int(move[1:])
        return (
            slot < len(self.hand)
            and self.cards[self.hand[slot]]["cost"] <= self.energy
            and self.played_this_turn < self.rules.get("playsPerTurn", 30)
        )

    def run(self, moves):
        for move in moves:
            if self.over:
                break
            if move == "e":
                self.end_turn()
            elif self.allows(move):
                self.play(int(move[1:]))
        return self

    def hit(self, base, attacker, defender):
        damage = base + attacker["strength"]
        if attacker["weak"]:
            damage = damage * self.rules.get("weakPercent", 75) // 100
        if defender["vulnerable"]:
            damage = damage * self.rules.get("vulnerablePercent", 150) // 100
        return damage

    def play(self, slot):
        card = self.cards[self.hand.pop(slot)]
        self.energy = min(self.params["energyMax"], self.energy - card["cost"] + card.get("energy", 0))
        self.block += card.get("block", 0)
        for _ in range(card.get("hits", 1) if card.get("damage") else 0):
            damage = self.hit(card["damage"], self.mine, self.theirs)
            removed = min(self.enemy_hp, max(0, damage - self.enemy_block))
            self.enemy_block = max(0, self.enemy_block - damage)
            self.enemy_hp -= removed
            self.dealt += removed
        self.mine["strength"] += card.get("strength", 0)
        self.theirs["vulnerable"] += card.get("vulnerable", 0)
        self.theirs["weak"] += card.get("weak", 0)
        self.take(card.get("draw", 0))
        (self.exhausted if card.get("exhaust") else self.discard).append(card["id"])
        self.played += 1
        self.played_this_turn += 1
        self.over = self.won = self.enemy_hp == 0

    def end_turn(self):
        intents = self.rules.get("intents") or [{}]
        intent = intents[(self.turn - 1) % len(intents)]
        base = self.params["enemyAttack"] * intent.get("attackPercent", 100) // 100
        attack = self.hit(base, self.theirs, self.mine) * intent.get("hits", 1) if base else 0
        self.hp = max(0, self.hp - max(0, attack - self.block))
        for name in ("vulnerable", "weak"):
            self.theirs[name] = max(0, self.theirs[name] - 1)
            self.mine[name] = max(0, self.mine[name] - 1) + intent.get(name, 0)
        self.theirs["strength"] += intent.get("strength", 0)
        self.block, self.enemy_block = 0, intent.get("block", 0)
        if self.turn == self.params["turnLimit"]:
            self.hp, self.over = max(0, self.hp - self.params["punishHp"]), True
        self.over = self.over or self.hp == 0
        self.turn += 1
        if not self.over:
            self.last_turn = self.turn
        self.energy, self.played_this_turn = self.params["energyMax"], 0
        if self.rules.get("discardHand"):
            self.discard, self.hand = self.discard + self.hand, []
        self.take(self.params["handSize"] - len(self.hand))

    def outcome(self):
        """The columns of `simulate`."""
        return {
            "won": self.won,
            "playerHp": self.hp,
            "enemyHp": self.enemy_hp,
            "played": self.played,
            "gold": self.params["rewardGold"] if self.won else 0,
            "over": self.over,
            "lastTurn": self.last_turn,
        }

    def snapshot(self):
        columns = {name: value for name, value in self.outcome().items() if name != "lastTurn"}
        return columns | {
            "turn": self.turn,
            "block": self.block,
            "enemyBlock": self.enemy_block,
            "energy": self.energy,
            "dealt": self.dealt,
            "hand": self.hand,
            "draw": self.draw,
            "discard": self.discard,
            "exhausted": self.exhausted,
            "playerConditions": self.mine,
            "enemyConditions": self.theirs,
            "rng": self.rng,
        }
