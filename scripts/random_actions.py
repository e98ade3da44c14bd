"""Runs the oracle on real apps, and prints its counts as Markdown. docs/benchmarks.md has the method."""

import argparse
import asyncio
import json
import shlex
import sys
from dataclasses import asdict
from pathlib import Path

from apps import APPS
from harness.agent import TABWIRE
from harness.oracle.run import Report, oracle
from harness.oracle.verdicts import VERDICTS
from harness.tables import print_table

MOST_EARLY = 0.01


async def explore(name: str, actions: int, options: argparse.Namespace, turns: asyncio.Semaphore) -> Report:
    async with turns, APPS[name].running() as app, oracle(shlex.split(options.server)) as judge:
        urls = [app.url(path) for path in app.pages]
        await judge.open(urls[0])
        try:
            await judge.explore(urls, actions, options.seed, app.log_in)
        finally:
            with options.findings.open("a") as file:
                for finding in judge.report.findings:
                    print(json.dumps({"app": name, "seed": options.seed} | asdict(finding)), file=file)
        return judge.report


def row(name: str, reports: list[Report]) -> list[str]:
    counts = [[each.actions, *map(each.count, VERDICTS), each.pending, each.refused] for each in reports]
    return [name, *(f"{sum(column):,}" for column in zip(*counts, strict=True))]


async def main() -> int:
    parser = argparse.ArgumentParser(prog="scripts/jobs")
    parser.add_argument("--random", action="store_true", required=True, help="Act at random, and judge each reply")
    parser.add_argument("--app", action="append", choices=APPS, help="Repeatable. Default: all")
    parser.add_argument("--actions", type=int, default=1000, help="In all, shared among the apps")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--parallel", type=int, default=1, help="How many apps run at a time")
    parser.add_argument("--server", default=shlex.quote(TABWIRE), help="The command that `mcp` is appended to")
    parser.add_argument("--findings", type=Path, default=Path("findings.jsonl"), help="Gets a line for each fault")
    options = parser.parse_args()
    names = list(dict.fromkeys(options.app or APPS))
    if options.actions < len(names) or options.parallel < 1:
        parser.error("Each app needs an action, and --parallel at least 1")
    options.findings.write_text("")
    turns = asyncio.Semaphore(options.parallel)
    shares = {name: len(range(at, options.actions, len(names))) for at, name in enumerate(names)}
    async with asyncio.TaskGroup() as group:
        tasks = [group.create_task(explore(name, share, options, turns)) for name, share in shares.items()]
    reports = [task.result() for task in tasks]
    rows = [row(name, [report]) for name, report in zip(names, reports, strict=True)]
    print_table(["App", "Actions", *map(str.title, VERDICTS), "Said pending", "Refused"], [*rows, row("All", reports)])
    false, early, silent = (sum(report.count(verdict) for report in reports) for verdict in VERDICTS)
    if false or early or silent:
        print(f"The evidence is in {options.findings}.")
    return int(bool(false or silent or early > MOST_EARLY * options.actions))


sys.exit(asyncio.run(main()))
