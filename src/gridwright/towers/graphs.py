"""Reading graphs: edge lists, graph6, GraphML and well-known names."""

import difflib
import re
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from gridwright.core import limits
from gridwright.core.documents import Document
from gridwright.core.errors import InputError, quoted
from gridwright.core.files import PathLike
from gridwright.core.text import Source
from gridwright.towers.edge_lists import read_edge_list
from gridwright.towers.formats import city_from_document, city_from_source
from gridwright.towers.rules import City

if TYPE_CHECKING:
    import networkx as nx

# Each name with its NetworkX generator, which is imported only when needed.
_NAMED = {
    "bull": "bull",
    "chvatal": "chvatal",
    "cube": "cubical",
    "desargues": "desargues",
    "diamond": "diamond",
    "dodecahedron": "dodecahedral",
    "frucht": "frucht",
    "heawood": "heawood",
    "house": "house",
    "icosahedron": "icosahedral",
    "karate": "karate_club",
    "moebiuskantor": "moebius_kantor",
    "octahedron": "octahedral",
    "pappus": "pappus",
    "petersen": "petersen",
    "tetrahedron": "tetrahedral",
    "tutte": "tutte",
}
# Each with the largest number that it takes.
_NUMBERED = {
    "complete": 1_000,
    "cycle": 200_000,
    "hypercube": 14,
    "ladder": 100_000,
    "path": 200_000,
    "star": 200_000,
    "wheel": 100_000,
}
_LETTERS = {"k": "complete", "c": "cycle", "q": "hypercube", "p": "path"}
_GRAPH6_LINES = re.compile(r"(?:\s*+(?:>>graph6<<)?[?-~]++[ \t]*+$)++\s*", re.MULTILINE)


def read_graph(
    source: PathLike, *, tiers: int | None = None, weights: Sequence[int] | None = None, demolition: bool | None = None
) -> City:
    """The city of a named graph, or of a file or string holding an edge list, graph6, GraphML or a JSON problem.

    Raises
    ------
    InputError
        Naming the file, the line and the cause.

    Examples
    --------
    >>> read_graph("petersen")
    <City: graph of 10 nodes and 15 edges, 4 tiers>
    >>> read_graph("a b / b c").names
    ('a', 'b', 'c')
    """
    return graph_city(source, {"tiers": tiers, "weights": weights, "demolition": demolition})


def graph_city(word: PathLike, overrides: Document) -> City:
    """The city that `--graph` names."""
    if isinstance(word, str) and (named := _named(word)) is not None:
        return city_from_document(_problem_of(named) | {"names": None}, overrides)
    source = Source.from_argument(word)
    if source.is_json:
        return city_from_source(source, overrides)
    problem = _read_problem(source)
    with source.blamed():
        return city_from_document(problem, overrides)


def _read_problem(source: Source) -> Document:
    if source.text.lstrip().startswith("<"):
        return _problem_of(_read_graphml(source))
    if _GRAPH6_LINES.fullmatch(source.text):
        lines = source.text.split()
        if len(lines) == 1 or source.name.lower().endswith((".g6", ".graph6")):
            return _problem_of(_read_graph6(source, lines))
    if source.inline and (name := re.fullmatch(r"\s*(\w+)\s*", source.text)):
        raise _unknown_name(name[1])
    return read_edge_list(source)


def _problem_of(graph: "nx.Graph[Any]") -> Document:
    number = {node: index for index, node in enumerate(graph)}
    edges = [(number[one], number[other]) for one, other in graph.edges()]
    return {"nodes": len(number), "edges": edges, "names": list(map(str, number))}


def _named(word: str) -> "nx.Graph[Any] | None":
    name = re.sub(r"[\s_:()-]|graph$", "", word.lower())
    if name in _NAMED:
        return _generate(_NAMED[name])
    if sides := re.fullmatch(r"k(\d{1,9}),(\d{1,9})", name):
        limits.require_within((int(sides[1]) + 1) * (int(sides[2]) + 1), 500_000, "edges in a named graph")
        return _generate("complete_bipartite", int(sides[1]), int(sides[2]))
    match = re.fullmatch(r"([a-z]+)(\d{1,18})", name)
    if not match or (kind := _LETTERS.get(match[1], match[1])) not in _NUMBERED:
        return None
    if not 1 <= int(match[2]) <= _NUMBERED[kind]:
        raise InputError(f"the number in {quoted(word)} must be from 1 to {_NUMBERED[kind]:,}")
    return _generate(kind, int(match[2]))


def _generate(kind: str, *numbers: int) -> "nx.Graph[Any]":
    import networkx as nx

    graph: nx.Graph[Any] = getattr(nx, f"{kind}_graph")(*numbers)
    return graph


def _unknown_name(word: str) -> InputError:
    names = [*_NAMED, *(f"{kind}N" for kind in _NUMBERED), "KM,N"]
    close = difflib.get_close_matches(word.lower(), names, n=1)
    advice = f"did you mean {close[0]}?" if close else f"the names are {', '.join(names)}"
    return InputError(f"{quoted(word)} is not a file, a graph's name or graph6: {advice}")


def _read_graph6(source: Source, lines: list[str]) -> "nx.Graph[Any]":
    import networkx as nx

    if len(lines) > 1:
        raise source.error(f"there are {len(lines)} graphs here, and --graph takes one")
    limits.require_within(len(lines[0]), limits.GRAPH_EDGES // 6, "characters of graph6")
    try:
        return nx.from_graph6_bytes(lines[0].encode())
    except (nx.NetworkXError, IndexError, ValueError):
        raise _unknown_name(lines[0]) if source.inline else source.error("this is not valid graph6") from None


def _read_graphml(source: Source) -> "nx.Graph[Any]":
    """Only the nodes and edges are read, so attributes that NetworkX would reject do no harm."""
    import networkx as nx
    from defusedxml import ElementTree

    try:
        root = ElementTree.fromstring(source.text.lstrip())
    except (ElementTree.ParseError, ValueError) as error:
        raise source.error(f"bad GraphML: {error}") from None
    if len(graphs := root.findall("{*}graph")) != 1:
        raise source.error(f"GraphML must hold one graph, and this has {len(graphs)}")
    graph: nx.Graph[Any] = nx.Graph()
    try:
        graph.add_nodes_from(node.attrib["id"] for node in graphs[0].iterfind(".//{*}node"))
        graph.add_edges_from(
            (edge.attrib["source"], edge.attrib["target"]) for edge in graphs[0].iterfind(".//{*}edge")
        )
    except KeyError as error:
        raise source.error(f"a node or an edge has no {error}") from None
    return graph
