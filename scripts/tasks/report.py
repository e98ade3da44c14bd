"""The results of a run: how they are counted, stored and printed."""

import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from pathlib import Path

from agents.contenders import OURS
from benchmark.servers import count_tokens
from harness.tables import print_table

from .run import NOT_TRIED, Attempt

_PICTURE_TOKENS = 1280 * 800 // 750
_COSTS = {"calls": "Calls", "tokens": "Tokens", "seconds": "Seconds in the server", "elapsed": "Seconds to the result"}


@dataclass(frozen=True)
class Result:
    job: str
    collects: bool
    server: str
    calls: int
    tokens: int
    seconds: float  # Inside the server, in the calls that count.
    elapsed: float
    failure: str | None


type Done = dict[str, Result]  # The jobs that a server has done, by their names.


def measure(attempts: list[Attempt]) -> list[Result]:
    counts = iter(count_tokens(text for each in attempts for exchange in each.exchanges for text in exchange.texts))
    return [
        Result(
            each.job.name,
            each.job.collects,
            each.server,
            calls=sum(exchange.is_call for exchange in each.exchanges),
            tokens=sum(next(counts) for exchange in each.exchanges for _ in exchange.texts)
            + _PICTURE_TOKENS * sum(exchange.has_picture for exchange in each.exchanges),
            seconds=round(sum(exchange.seconds for exchange in each.exchanges), 3),
            elapsed=round(each.elapsed, 3),
            failure=each.failure,
        )
        for each in attempts
    ]


def save(results: list[Result], path: Path) -> None:
    path.write_text(json.dumps(list(map(asdict, results)), indent=1) + "\n")


def load(paths: list[Path]) -> list[Result]:
    """A later file's result replaces an earlier one of the same job and server."""
    results = (Result(**each) for path in paths for each in json.loads(path.read_text()))
    return list({(each.job, each.server): each for each in results}.values())


def report(results: list[Result]) -> None:
    for collects in (False, True):
        if part := [each for each in results if each.collects == collects]:
            _print_jobs(part)
            _print_ratios(part)
    for each in results:
        if each.failure:
            print(f"- {each.job}, {each.server}: {' '.join(each.failure.split())[:300]}")


def _print_jobs(results: list[Result]) -> None:
    cells = {(each.job, each.server): _cell(each) for each in results}
    done = _done(results)
    jobs = dict.fromkeys(each.job for each in results)
    rows = [[job, *(cells.get((job, server), "") for server in done)] for job in jobs]
    tried = [each.server for each in results]
    rows.append(["Done", *(f"{len(theirs)} of {tried.count(server)}" for server, theirs in done.items())])
    print_table(["Calls / tokens / seconds", *done], rows)


def _print_ratios(results: list[Result]) -> None:
    """Each peer against tabwire, over the jobs that both have done."""
    done, rows, ratios = _done(results), [], []
    ours = done.pop(OURS.name, {})
    for name, theirs in done.items():
        if both := ours.keys() & theirs.keys():
            pairs = list(zip(_total(theirs, both), _total(ours, both), strict=True))
            ratios.append([peer / own for peer, own in pairs])
            rows.append([name, str(len(both)), *(f"{a:,.0f} / {b:,.0f} = {a / b:.1f}x" for a, b in pairs)])
    if rows:
        rows.append(["The best peer of each column", "", *(f"{min(each):.1f}x" for each in zip(*ratios, strict=True))])
        print_table(["Peer / tabwire", "Jobs", *_COSTS.values()], rows)


def _done(results: list[Result]) -> dict[str, Done]:
    servers = dict.fromkeys(each.server for each in results)
    return {name: {each.job: each for each in results if each.server == name and not each.failure} for name in servers}


def _total(done: Done, jobs: Iterable[str]) -> list[float]:
    return [sum(getattr(done[job], cost) for job in jobs) for cost in _COSTS]


def _cell(result: Result) -> str:
    if result.failure:
        return NOT_TRIED if result.failure.startswith(NOT_TRIED) else "failed"
    return f"{result.calls} / {result.tokens:,} / {result.seconds:.1f}"
