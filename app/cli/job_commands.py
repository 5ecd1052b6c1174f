"""The `plansmith job` commands."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from plansmith.cli import flags
from plansmith.cli.flags import READING, SEARCHING, TAGGING, argument, option, with_settings

if TYPE_CHECKING:
    from plansmith.jobs.client import Jobs, JobStatus

app = typer.Typer(help="Run searches as jobs on a Ray cluster.", no_args_is_help=True, rich_markup_mode=None)

Address = Annotated[str | None, option("The head's Jobs API. Default: RAY_ADDRESS or 127.0.0.1:8265.", "URL")]
Id = Annotated[str, argument("JOB", "The id that `job submit` printed.")]
IdOrRun = Annotated[str, argument("JOB|RUN", "A job's id, or its --out if the head has forgotten the job.")]
Follow = Annotated[bool, typer.Option("--follow", "-f", help="Show the progress until the job ends.")]
Ship = Annotated[list[str] | None, option("A file or folder to put beside the plug-in. Repeatable.", "PATH")]
RuntimeEnv = Annotated[str | None, option("A YAML file of Ray's runtime environment: pip, env_vars.", "FILE")]


@app.command()
@with_settings(SEARCHING, TAGGING, READING)
def submit(
    corpus: flags.Corpus,
    out: Annotated[str, typer.Option("--out", metavar="RUN", help="An s3:// or gs:// URL, or see --shared.")],
    job: flags.JobFile = None,
    name: Annotated[
        str | None, option("What `job list` calls it. Default: the end of --out.", "TEXT")
    ] = None,
    sweep: flags.Sweep = None,
    address: Address = None,
    follow: Follow = False,
    shared: Annotated[
        bool, typer.Option("--shared", help="--out is a folder that outlives the head.")
    ] = False,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the run if it exists.")] = False,
    ship: Ship = None,
    runtime_env: RuntimeEnv = None,
    **settings: Any,
) -> None:
    """Learn on the cluster. Prints the job's id."""
    jobs = _jobs(address)
    extras: dict[str, Any] = {"ship": ship or (), "runtime_env": runtime_env}
    extras |= {"name": name, "sweep": flags.swept(sweep)}
    _started(jobs, jobs.submit(corpus, out, job, resume=resume, shared=shared, **extras, **settings), follow)


@app.command()
def resubmit(
    job: IdOrRun,
    address: Address = None,
    follow: Follow = False,
    generations: flags.Generations = None,
    workers: flags.Workers = None,
    min_workers: flags.MinWorkers = None,
    plugin: flags.Plugin = None,
    ship: Ship = None,
    runtime_env: RuntimeEnv = None,
) -> None:
    """Go on from a job's last checkpoint. Prints the new job's id."""
    jobs = _jobs(address)
    settings: dict[str, Any] = {"generations": generations, "workers": workers, "min_workers": min_workers}
    new = jobs.resubmit(job, plugin=plugin, ship=ship or (), runtime_env=runtime_env, **settings)
    _started(jobs, new, follow)


@app.command("list")
def list_jobs(address: Address = None, json: flags.Json = False) -> None:
    """List the cluster's Plansmith jobs, with their settings, scores and times."""
    from plansmith.views.jobs import job_list

    if jobs := _jobs(address).list():
        _print("\n".join(map(_json, jobs)) if json else job_list(jobs))


@app.command()
def status(
    job: Annotated[str, argument("JOB|RUN", "A job's id, or a run's folder or URL.")],
    address: Address = None,
    json: flags.Json = False,
) -> None:
    """Show the state, settings, score, workers and time of a job or a run."""
    from plansmith.views.jobs import job_status

    found = _jobs(address).status(job)
    _print(_json(found) if json else job_status(found))


@app.command()
def logs(job: Id, address: Address = None, follow: Follow = False) -> None:
    """Print a job's log."""
    for line in _jobs(address).logs(job, follow):
        _print(line)


@app.command()
def stop(job: Id, address: Address = None) -> None:
    """Stop a job at a checkpoint."""
    from plansmith.views.jobs import job_status

    _print(job_status(_jobs(address).stop(job)))


@app.command()
def fetch(
    job: IdOrRun,
    to: Annotated[str, argument("FOLDER", "A new folder on this machine.")],
    address: Address = None,
) -> None:
    """Copy a job's run to this machine."""
    from plansmith.runs.store import Store
    from plansmith.training.overview import overview
    from plansmith.views.terminal import say

    run = Store(_jobs(address).fetch(job, to))
    if not overview(run).finished:
        say("The search has not finished; this is the run as it stands.")
    _print(str(run))


def _jobs(address: str | None) -> "Jobs":
    from plansmith.jobs.client import Jobs

    return Jobs(address)


def _started(jobs: "Jobs", job: str, follow: bool) -> None:
    from plansmith.views.terminal import say

    _print(job)
    if not follow:
        return
    try:
        for line in jobs.logs(job, follow=True):
            say(line)
    except KeyboardInterrupt:
        say(f"The job goes on. `plansmith job stop {job}` stops it.")
        raise
    ended = jobs.status(job)
    if ended.state != "succeeded":
        say(
            f"Job {job} {ended.state}. {'' if ended.message.startswith('error: ') else ended.message}".strip()
        )
        raise typer.Exit(1)


def _json(job: "JobStatus") -> str:
    import json

    plain = {
        "submitted": job.submitted and job.submitted.isoformat(),
        "progress": job.progress and job.progress._asdict(),
        "trials": [trial._asdict() for trial in job.trials],
        "best": job.best and job.best.name,
    }
    return json.dumps(job._asdict() | plain | {"score": job.score, "remaining": job.remaining})


def _print(text: str) -> None:
    from plansmith.views.output_formats import printable

    print(printable(text), flush=True)
