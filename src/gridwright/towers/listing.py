"""A city as text: the coloured layout, what is claimed of it, and the numbered build order."""

from collections.abc import Iterator

from rich.text import Text

from gridwright.core.errors import printable
from gridwright.draw.scene import Cells
from gridwright.draw.terminal import cells_text, styled
from gridwright.towers.picture import styles_for
from gridwright.towers.rules import City, Plan

_SHOWN_PLOTS = 40_000
_SHOWN_NEIGHBOURS = 12


def listing(city: City, plan: Plan, summary: list[str], columns: int, *, steps: bool) -> Text:
    """The whole text, without a final line end."""
    styles = styles_for(int(plan.layout.max()))
    board = None
    if city.mask is None and (steps or city.plots <= _SHOWN_PLOTS):
        names = [printable(name) for name in city.names or map(str, range(city.plots))]
        width, (starts, neighbours) = min(24, max(map(len, names))), city._graph
        lines = []
        for plot, tier in enumerate(plan.layout.tolist()):
            beside = [names[near] for near in neighbours[starts[plot] : starts[plot + 1]].tolist()]
            shown = ", ".join(beside[:_SHOWN_NEIGHBOURS] + ["..."] * (len(beside) > _SHOWN_NEIGHBOURS))
            tile = styled(f" {tier:>{len(styles[-1].label)}} ", styles[tier - 1])
            lines.append(Text.assemble(f"node {names[plot]:<{width}} ", tile, (f" beside {shown or 'nothing'}", "dim")))
        board = Text("\n").join(lines)
    elif city.mask is not None and (steps or city.plots <= _SHOWN_PLOTS):
        board = cells_text(Cells(city._grid_of(plan.layout) - 1, styles), columns)
    text = Text.assemble(
        f"Towers: {city}\n\n", board or "Too large to show here: add -o city.png for a picture.", "\n\n"
    )
    text.append(summary[0], "bold")
    text.append("".join(f"\n{line}" for line in summary[1:]))
    if steps and len(plan.moves):
        text.append("\n\n" + "\n".join(_move_lines(city, plan)))
    return text


def _move_lines(city: City, plan: Plan) -> Iterator[str]:
    width, tiers = len(str(len(plan.moves))), [1] * city.plots
    for number, (plot, tier) in enumerate(plan.moves.tolist(), start=1):
        yield f"{number:>{width}}. {city._plot_name(plot)}: tier {tiers[plot]} -> {tier}"
        tiers[plot] = tier
