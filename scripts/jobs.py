"""Runs whole jobs on tabwire and its peers, and prints their costs as Markdown. docs/jobs.md has the method."""

import argparse
import asyncio
import sys
import tempfile
from contextlib import AsyncExitStack
from pathlib import Path

from agents.contenders import CONTENDERS, OURS
from apps import APPS
from tasks import JOBS
from tasks.report import Result, load, measure, report, save
from tasks.run import SCRIPT_FAULT, Attempt, Runner


def parse() -> argparse.Namespace:
    names = [job.name for jobs in JOBS.values() for job in jobs]
    parser = argparse.ArgumentParser(prog="scripts/jobs", epilog="For random actions: scripts/jobs --random --help")
    parser.add_argument("--app", action="append", choices=APPS, help="Repeatable. Default: all")
    parser.add_argument("--job", action="append", choices=names, metavar="JOB", help="Repeatable: %(choices)s")
    parser.add_argument("--server", action="append", choices=CONTENDERS, help="Repeatable. Default: all")
    parser.add_argument("--patience", type=float, default=10, help="Seconds until a step or a result is given up")
    parser.add_argument("--transcripts", type=Path, help="A folder that gets each attempt's calls and replies")
    parser.add_argument("--save", type=Path, metavar="FILE", help="Gets the results as JSON, after each app")
    parser.add_argument("--show", type=Path, nargs="+", metavar="FILE", help="Print saved results, and run nothing")
    options = parser.parse_args()
    options.job = options.job or names
    options.app = [app for app in dict.fromkeys(options.app or APPS) if any(j.name in options.job for j in JOBS[app])]
    if not options.app:
        parser.error("None of these jobs is on these apps")
    for path in options.show or []:
        if not path.is_file():
            parser.error(f"{path} is no file")
    for folder in filter(None, (options.transcripts, options.save and options.save.parent)):
        folder.mkdir(parents=True, exist_ok=True)
    return options


async def run_app(name: str, runners: list[Runner], options: argparse.Namespace) -> list[Attempt]:
    """The servers take turns at each job, so that a machine whose speed drifts favors none."""
    attempts = []
    async with APPS[name].running() as app:
        for job in (job for job in JOBS[name] if job.name in options.job):
            for runner in runners:
                attempts.append(attempt := await runner.attempt(job, app))
                print(f"{job.name}, {attempt.server}: {'failed' if attempt.failure else 'done'}", file=sys.stderr)
                if options.transcripts:
                    (options.transcripts / f"{job.name}.{attempt.server}.txt").write_text(attempt.transcript())
    return attempts


async def run(options: argparse.Namespace) -> list[Result]:
    results = []
    async with AsyncExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True)))
        servers = dict.fromkeys(options.server or CONTENDERS)
        runners = [Runner(CONTENDERS[name], folder / str(at), options.patience) for at, name in enumerate(servers)]
        for runner in runners:
            stack.push_async_callback(runner.stop)
        for name in options.app:
            results += measure(await run_app(name, runners, options))
            if options.save:
                save(results, options.save)
    return results


def main() -> int:
    options = parse()
    results = load(options.show) if options.show else asyncio.run(run(options))
    report(results)
    return int(any(each.server == OURS.name or SCRIPT_FAULT in each.failure for each in results if each.failure))


sys.exit(main())
