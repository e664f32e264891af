"""Colonel Blotto, as in FiveThirtyEight's Battle for Riddler Nation."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Annotated, Any

from pydantic import Field, field_validator

from bot.games import Cell, Game, GameOptions, Match, Picture, Step, Table, ask, groups_of, shares
from bot.wording.say import english

MOST_CASTLES = 100
Worth = Annotated[int | float, Field(gt=0, le=1e9)]


class Battlefield(GameOptions):
    #: What each castle is worth. A number alone stands for that many, worth 1, 2, 3 and so on.
    castles: tuple[Worth, ...] = Field(tuple(range(1, 11)), min_length=2, max_length=MOST_CASTLES)
    soldiers: int = Field(100, gt=0, le=10**9)

    @field_validator("castles", mode="before")
    @classmethod
    def _counted(cls, castles: Any) -> Any:
        if isinstance(castles, list | tuple):
            return castles
        if not str(castles).isdecimal() or not 2 <= int(castles) <= MOST_CASTLES:
            raise ValueError(f"give a number from 2 to {MOST_CASTLES}, or a list of their worths")
        return range(1, int(castles) + 1)


class Blotto(Game):
    title = "Colonel Blotto"
    seating = groups_of(2)
    symmetric = True
    kinds = ("move",)
    Options = Battlefield
    rank_by = "wins"
    tournaments = ({"name": "main"},)

    def __init__(self, options: Mapping[str, Any] | None = None) -> None:
        super().__init__(options)
        castles, soldiers = self.options.castles, self.options.soldiers
        worths = [f"{worth:.10g}" for worth in castles]
        self.rules = english("blotto.rules", soldiers=soldiers, worths=worths)
        self.legal = shares(soldiers, len(castles))
        middle = sorted(castles)[len(castles) // 2]
        self.house = {
            "Even": _plan(soldiers, [1] * len(castles)),
            "Proportional": _plan(soldiers, castles),
            "Top heavy": _plan(soldiers, [worth >= middle for worth in castles]),
        }
        self.examples = {
            english("blotto.even"): self.house["Even"],
            english("blotto.proportional"): self.house["Proportional"],
        }
        # Made once, since a large field fights a million battles.
        view = {"castles": castles, "soldiers": soldiers}
        self._plans = [ask(seat, view, self.legal) for seat in (0, 1)]
        self._castles, self._total = castles, sum(castles)

    def match(self, table: Table) -> Match:
        first, second = yield self._plans
        lead = 0
        for worth, mine, theirs in zip(self._castles, first, second):  # noqa: B905  (It is slower.)
            if mine > theirs:
                lead += worth
            elif mine < theirs:
                lead -= worth
        return (self._total + lead) / 2, (self._total - lead) / 2

    def pictures(self, names: Sequence[str], played: Sequence[Step]) -> Iterator[Picture]:
        """The castles fall one at a time."""
        rows: list[list[object]] = []
        scores = [0.0, 0.0]
        for castle, (worth, *sent) in enumerate(
            zip(self._castles, *(step.move for step in played), strict=True), 1
        ):
            takers = [seat for seat in (0, 1) if sent[seat] == max(sent)]
            scores = [scores[seat] + worth / len(takers) * (seat in takers) for seat in (0, 1)]
            armies = [Cell(sent[seat], seat if seat in takers else None) for seat in (0, 1)]
            rows.append([castle, worth, *armies])
            deed = f"{names[takers[0]]} takes" if len(takers) == 1 else "They split"
            headings = ["Castle", "Worth", *names]
            yield Picture(f"{deed} castle {castle}.", rows[-10:], headings, scores)


def _plan(soldiers: int, weights: Sequence[float]) -> str:
    """Whole soldiers in these proportions. Any that are left over go where the most are wanted."""
    plan = [int(soldiers * weight / sum(weights)) for weight in weights]
    plan[weights.index(max(weights))] += soldiers - sum(plan)
    return str(plan)
