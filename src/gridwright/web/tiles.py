"""The actions of the tiles page."""

import io
import zipfile
from pathlib import Path

import msgspec

from gridwright import tiles
from gridwright.core import limits
from gridwright.core.documents import Document, problem_in, typed
from gridwright.core.errors import InputError
from gridwright.core.masks import mask_strings
from gridwright.tiles import formats, hooks
from gridwright.tiles.solve import TIME_LIMIT
from gridwright.tiles.tiled.export import map_files
from gridwright.web.downloads import file_of
from gridwright.web.jobs import Action, File, Job, Timed, within_caps

_PAGE_CELLS = 4096


class _Solve(Timed):
    problem: Document
    method: str = "auto"
    effort: int | None = None
    density: float | None = None


class _Noise(Timed):
    rows: int
    cols: int


class _Download(msgspec.Struct):
    answer: Document
    format: str


def _problem_of(request: Document) -> tiles.Problem:
    problem = within_caps(problem_in(request, "tiles"))
    if problem.get("art") is not None:
        raise InputError("a request cannot have `art`, since that names files")
    return formats.problem_from_document(problem)


def _options(asked: _Solve, job: Job) -> Document:
    search = {"method": asked.method, "effort": asked.effort, "seed": asked.seed}
    return {**search, "time_limit": job.seconds(asked, TIME_LIMIT), **job.resources}


def solve(request: Document, job: Job) -> tiles.Answer:
    asked = typed(request, _Solve, "request")
    return tiles.fill(_problem_of(request), **_options(asked, job))


def sample(request: Document, job: Job) -> tiles.Answer:
    asked = typed(request, _Solve, "request")
    return tiles.sample(_problem_of(request), density=asked.density, **_options(asked, job))


def mask(request: Document, job: Job) -> Document:
    asked = typed(request, _Noise, "request")
    limits.require_within(asked.rows * asked.cols, _PAGE_CELLS, "cells on the page")
    return {"mask": mask_strings(tiles.noise_mask(asked.rows, asked.cols, cover=0.75, scale=6, seed=asked.seed))}


def download(request: Document, job: Job) -> File:
    """A PNG, or a ZIP of a Tiled map and its tileset."""
    asked = typed(request, _Download, "request")
    limits.require_within(_problem_of(asked.answer).mask.size, _PAGE_CELLS, "cells on the page")
    answer = hooks.load(asked.answer)
    if not isinstance(answer, tiles.Answer) or not hooks.verify(answer):
        raise InputError("there is no fill to download")
    if asked.format != "zip":
        return file_of(answer, asked.format, ["png"])
    with zipfile.ZipFile(content := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for path, member in map_files(*answer._sprites(), Path("level.tmx")).items():
            archive.writestr(path.name, member)
    return File(content.getvalue(), "application/zip")


ACTIONS: dict[str, Action] = {action.__name__: action for action in (solve, sample, mask, download)}
