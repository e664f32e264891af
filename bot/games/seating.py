"""Who meets whom, and what follows from that."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Seating:
    """Who meets whom. A `size` of None seats the whole field at one table."""

    size: int | None
    cast: bool = False

    def seats(self, players: int) -> int:
        """The size of a table, in a field of so many."""
        return self.size or players

    @property
    def one_table(self) -> bool:
        """Any change to the field then changes every match."""
        return self.size is None

    @property
    def entries_meet(self) -> bool:
        """If not, the house is everyone's opponent: it always plays, and is known to all."""
        return not self.cast

    @property
    def round_robin(self) -> bool:
        """Every group of entries meets at a table of its own."""
        return self.entries_meet and not self.one_table

    @property
    def in_pairs(self) -> bool:
        return self.round_robin and self.size == 2


EVERYONE = Seating(None)
AGAINST_CAST = Seating(2, cast=True)


def groups_of(size: int) -> Seating:
    """Every group of `size` entries meets once a repetition."""
    return Seating(size)
