import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridwright
from gridwright import maze
from gridwright.maze.text_form import puzzle_text
from tests.maze.test_methods import PUZZLES

PLAIN = maze.Puzzle([1, None, 1], [2, 1, 2, 0], end=(2, 2))
TRACKS = "4x4:5nA,3,3,3,S2,S3,3,4,1"
FORMS = [
    "rows: 1 ? 1\ncols: 2 1 2 0\nend: 2 2\n",
    "Sunday's puzzle\n\n# by Ann\nROWS = [1, None, 1]\nColumns = [2, 1, 2, 0]  # left to right\nEnd = (2, 2)",
    'sep=;\n;;;;\n"rows";1;?;1;\n"cols";2;1;2;0\n"end";2;2;;\n;;;;\n',
    "rows\t1\t-\t1\t\ncols\t2\t1\t2\t0\nend\t2\t2\t\t",
    "rows 1 ? 1, cols 2 1 2 0, end 2,2",
    "3 4\n1 1\n3 3\n1 -1 1\n2 1 2 0\n",
    '{"rows": [1, null, 1], "cols": [2, 1, 2, 0], "end": [2, 2]}',
]


@pytest.mark.parametrize("text", FORMS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_every_form_is_the_same_puzzle(text, encoding, tmp_path):
    (tmp_path / "puzzle.txt").write_text(text, encoding, newline="\r\n")
    assert maze.read(tmp_path / "puzzle.txt") == PLAIN


@pytest.mark.parametrize("text", ["1,?,1/2,1,2,0", "1 ? 1\n2 1 2 0", "[[1, -1, 1], [2, 1, 2, 0]]"])
def test_two_bare_lines_are_rows_and_then_columns(text):
    assert maze.read(text) == maze.Puzzle(PLAIN.rows, PLAIN.cols)


def test_the_text_form_and_json_lose_nothing():
    for puzzle in PUZZLES[:200]:
        assert maze.read(puzzle_text(puzzle)) == puzzle
        assert maze.read(maze.solve(puzzle, time_limit=0).to_json()) == puzzle


@pytest.mark.parametrize("text", [TRACKS, "5x4:t,1,1,1,1,S4,S5,1,1,1", "6x6:zbCg,1,1,1,S1,1,1,1,1,S1,1,1,1"])
def test_tracks_ids_come_back_as_they_were(text):
    assert maze.tracks_id(maze.read(text)) == text


def test_tracks_ids_give_columns_first_and_may_have_options():
    assert maze.read("5x4:t,1,1,1,1,S4,S5,1,1,1").rows == (5, 1, 1, 1)
    assert maze.read(TRACKS.replace(":", "dho:")) == maze.read(TRACKS.replace("4x4", "4")) == maze.read(TRACKS)


def test_a_corner_piece_is_turned_to_the_door_that_tracks_has():
    assert maze.tracks_id(maze.Puzzle([3, 3, 4, 1], [3, 3, 3, 2], pieces=[(0, 0, "NE"), (3, 3, "NE")])) == TRACKS
    with pytest.raises(gridwright.InputError, match="at least 4"):
        maze.tracks_id(PLAIN)


def test_published_json():
    data = {"startingGrid": [3, 0, 0, 0, 0, 4], "horizontalClues": [3, 1], "verticalClues": [1, 1, 2]}
    expected = maze.Puzzle([3, 1], [1, 1, 2], pieces=[(0, 0, "EW"), (1, 2, "NS")])
    assert maze.read(json.dumps([{"gridWidth": 3, "gridHeight": 2, "data": data}])) == expected


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("rows 1,,1 / cols 1", "empty field"),
        ("rows,,1,1 / cols,1", "empty field"),
        ("rows 1 x / cols 1", "'x' is not one"),
        ("rows 1 1", "cols"),
        ("rows 1 / rows 2 / cols 1", "twice"),
        ("1 2 3", "row clues and then"),
        ("1 2/3 4/5 6", "Path Puzzle"),
        ("4x4#12345", "random seed"),
        ("4x4:o,3,3,3,S2,S3,3,4,1", "covers 15 cells"),
        ("4x4:p,3,3,S2,S3,3,4,1", "8 clues, not 7"),
        ("4x4:7o,3,3,3,S2,S3,3,4,1", "neither a piece"),
        ("999x999:a,1", "too many"),
        ('{"rows": [1], "cols": [1], "colour": 1}', "colour"),
        ("# nothing", "no puzzle"),
    ],
)
def test_bad_input_is_named(text, words):
    with pytest.raises(gridwright.InputError, match=words):
        maze.read(text)


@given(
    st.sampled_from([*FORMS, TRACKS]),
    st.integers(0, 60),
    st.integers(0, 4),
    st.text('019?-,;:/ \n[]{}"SAzx#é', max_size=4),
)
def test_mangled_input_gives_a_puzzle_or_our_own_error(text, place, cut, junk):
    with contextlib.suppress(gridwright.InputError):
        assert isinstance(maze.read(text[:place] + junk + text[place + cut :]), maze.Puzzle)
