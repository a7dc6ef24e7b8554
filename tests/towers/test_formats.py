"""Graph files, problem objects, and results written and read back."""

import json
from xml.etree import ElementTree

import networkx as nx
import pytest
from PIL import Image

import gridwright
from gridwright import InputError, towers
from gridwright.towers import City

TRIANGLE_WITH_TAIL = [(0, 1), (0, 2), (1, 2), (2, 3)]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("g.txt", "0 1\n0 2\n1 2\n2 3\n"),
        ("g.txt", "# a comment\r\n1\t0\r\n\r\n0\t2\r\n2\t1\r\n2\t3\r\n0\t1\r\n"),
        ("g.txt", "My graph\n0-1\n0 -- 2\n1 -> 2\n2 3 {'weight': 2}"),
        ("g.csv", "Source,Target,Weight\n0,1,0.5\n0,2,1\n1,2,1\n2,3,7\n"),
        ("g.csv", "Roads;;\nu;v;\n0;1;\n0;2;\n;;\n1;2;\n2;3;\n"),
        ("g.csv", "0,1,1,0\n1,0,1,0\n1,1,0,1\n0,0,1,0\n"),
        ("g.csv", "id,note,source,target\n1,,0,1\n2,a b,0,2\n3,c,1,2\n4,,2,3\n"),
        ("g.csv", ",0,1,2,3\n0,0,1,1,0\n1,1,0,1,0\n2,1,1,0,1\n3,0,0,1,0\n"),
        ("g.txt", "array([[0, 1, 1, 0],\n  [1, 0, 1, 0],\n  [1, 1, 0,\n 1],\n  [0, 0, 1, 0]])"),
        ("g.txt", "edges = [(0, 1), (0, 2),\n  (1, 2, {'weight': 2}), (2, 3)]"),
        ("g.csv", ",0,1\n0,0,1\n1,0,2\n2,1,2\n3,2,3\n"),
        ("g.txt", "0 -- 1;\n0 \u2013 2\n1→2\n2 -> 3;"),
        ("g.txt", "0 1, 0 2, 1 2, 2 3"),
        ("g.txt", "(0, 1)\n(0, 2)\n(1, 2)\n(2, 3)\n"),
        ("g.txt", "0: 1 2\n1: 0, 2\n2: 3\n3:\n"),
        ("g.txt", "0 -- 1 -- 2\n0->2->3\n"),
        ("g.txt", "0-1, 0-2, 1-2, 2-3"),
        ("g.csv", "0,1.0\n0,2.0\n1,2.0\n2,3.0\n"),
        ("g.g6", nx.to_graph6_bytes(nx.Graph(TRIANGLE_WITH_TAIL)).decode()),
        ("g.graphml", "\n".join(nx.generate_graphml(nx.Graph(TRIANGLE_WITH_TAIL)))),
        ("g.json", json.dumps({"nodes": 4, "edges": TRIANGLE_WITH_TAIL}, indent=1)),
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_every_form_of_a_graph_reads_alike(tmp_path, name, text, encoding):
    (tmp_path / name).write_bytes(text.encode(encoding))
    assert towers.read_graph(tmp_path / name) == City.from_graph(TRIANGLE_WITH_TAIL)


def test_a_first_edge_that_may_be_a_title_is_noted(tmp_path, caplog):
    (tmp_path / "g.txt").write_text("My graph\na b\nb c\n")
    assert towers.read_graph(tmp_path / "g.txt").plots == 5
    assert "if it is a title" in caplog.text


def test_nodes_may_have_names_or_stand_alone():
    city = towers.read_graph('from,to\nOld Town,"Mill, upper"\nIsland,\n')
    assert (city.names, city.edges.tolist()) == (("Old Town", "Mill, upper", "Island"), [[0, 1]])


@pytest.mark.parametrize(
    ("name", "nodes", "edges"),
    [
        ("Petersen", 10, 15),
        ("cube", 8, 12),
        ("K4,4", 8, 16),
        ("K5", 5, 10),
        ("cycle:6", 6, 6),
        ("Q4", 16, 32),
        ("C~", 4, 6),
    ],
)
def test_named_graphs(name, nodes, edges):
    city = towers.read_graph(name)
    assert (city.plots, len(city.edges), city.names) == (nodes, edges, None)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("petersn", "did you mean petersen"),
        ("K999999", "from 1 to 1,000"),
        ("a b\nc c\n", "line 2: node 'c' is joined to itself"),
        ("0 1\n1 2 3 4\n", "line 2: an edge is two nodes"),
        ("3 2\n0 1\n1 2\n", "line 1: this line may count the nodes"),
        ("digraph {\na -> b\n}", "Graphviz"),
        ("graph [\n node [\n id 0\n ]\n]", "GML"),
        ("*Vertices 2\n*Edges\n1 2", "Pajek"),
        ("graph TD\nA --> B", "Mermaid"),
        ("0 1 2\n1 3\n2 3\n3\n", "line 1: if each line lists a node's neighbours"),
        ("0 1 0\n1 1 0\n0 0 0", "the input: node '1' is joined to itself"),
        ("p edge 2 1\ne 1 2\n", "DIMACS"),
        ("G = {\n0: [1, 2],\n3: [4, 5]}", "neither a list of pairs"),
        ("[((0, 1), (1, 2))]", "neither a list of pairs"),
        ("<graphml><graph><edge source='a'/></graph></graphml>", "has no 'target'"),
        ("<!DOCTYPE g [<!ENTITY a 'b'>]><graphml>&a;</graphml>", "bad GraphML"),
        ('{"nodes": 2, "edges": [[0, 2]]}', "out of range"),
    ],
)
def test_bad_graphs_are_told_why(text, message):
    with pytest.raises(InputError, match=message):
        towers.read_graph(text)


@pytest.mark.parametrize(
    ("problem", "message"),
    [
        ({"mask": ["#"], "teirs": 2}, "unknown field `teirs`"),
        ({"mask": ["#"], "weights": [1, "a"]}, r"weights\[1\]"),
        ({"mask": ["#"], "nodes": 1, "edges": []}, "either a mask, or nodes and edges"),
        ({"nodes": 1, "edges": [], "diagonal": True}, "apply to grids"),
        ({"family": "maze", "problem": {}}, "not one for towers"),
        ({"format": 2, "problem": {"mask": ["#"]}}, "format '2' is not known"),
    ],
)
def test_bad_problems_are_told_why(problem, message):
    with pytest.raises(InputError, match=message):
        towers.read(json.dumps(problem))


def test_options_override_a_problems_keys():
    stored = json.dumps({"mask": ["###"], "tiers": 3, "weights": [1, 5, 9], "wrap": "x", "demolition": False})
    assert towers.read(stored, tiers=2).weights == (1, 5)
    assert towers.read(stored, weights=[0, 1], wrap="none", demolition=True) == City.grid(1, 3, weights=[0, 1])
    assert towers.read(json.dumps({"mask": ["###"], "tiers": 2, "weights": [1, 2]}), tiers=4).weights == (1, 2, 3, 4)


def test_results_come_back_whole(tmp_path):
    grid = City.from_mask(["##.", "###"], wrap="y", weights=[-1, 0, 4])
    results = [
        towers.solve(grid, fewest_moves=True),
        towers.solve(towers.read_graph("a b/b c", demolition=False)),
        towers.build(grid, [[2, 1, 0], [2, 2, 2]]),
        towers.build(grid, [2] * 5),
    ]
    (tmp_path / "all.jsonl").write_text("\n".join(result.to_json() for result in results))
    loaded = gridwright.load(tmp_path / "all.jsonl")
    assert [result.to_dict() for result in loaded] == [result.to_dict() for result in results]
    assert [gridwright.verify(result) for result in loaded] == [True, True, True, False]
    assert loaded[2].grid.tolist() == [[2, 1, 0], [2, 2, 2]]


def test_the_gif_has_a_frame_per_move(tmp_path):
    answer = towers.solve(City.grid(2, 3), fewest_moves=True)
    answer.save(tmp_path / "city.gif")
    assert Image.open(tmp_path / "city.gif").n_frames == 5 + 2


def test_node_names_stay_text(tmp_path):
    answer = towers.solve(City.from_graph([("=1+1", "<b>&"), ("<b>&", "\x1b[2J[red]")]))
    answer.save(tmp_path / "city.csv")
    assert (tmp_path / "city.csv").read_text().splitlines()[1].startswith("'=1+1,")
    drawing = ElementTree.fromstring(answer._repr_svg_())
    assert "<b>&" in [text.text for text in drawing.findall("{*}text")]
    assert len(drawing.findall("{*}polyline")) == 2
    assert "\\x1b[2J[red]" in str(answer)


def test_a_name_may_hold_a_delimiter_that_the_file_does_not_use():
    assert towers.read_graph("Fish; Chips,Docks/Docks,Mill").names == ("Fish; Chips", "Docks", "Mill")


@pytest.mark.parametrize(("text", "note"), [("0 2 3/2 0 1/3 1 0", "weight"), ("0 -> 1, 2/1 -> 2", "name of one node")])
def test_doubtful_edge_lists_are_noted(text, note, caplog):
    with caplog.at_level("INFO", "gridwright"):
        towers.read_graph(text)
    assert note in caplog.text


def test_too_many_nodes_are_refused_before_the_edges_are_read(monkeypatch):
    monkeypatch.setattr("gridwright.core.limits.GRAPH_NODES", 20)
    path = "from to\n" + "".join(f"{node} {node + 1}\n" for node in range(19))
    assert towers.read_graph(path).plots == 20
    monkeypatch.setattr("gridwright.towers.edge_lists._rows", None)
    with pytest.raises(gridwright.LimitError, match="too many nodes"):
        towers.read_graph(path + "a b\nc d\ne f\n")
