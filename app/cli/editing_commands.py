"""The commands for reading, comparing and serving a run."""

from typing import Annotated, Any

import typer

import plansmith
from plansmith.cli import flags
from plansmith.cli.flags import READING, argument, option, with_settings

app = typer.Typer()


@app.command()
def wordings(
    run: flags.Run,
    field: Annotated[str | None, argument("FIELD", "Only the wordings of this field or object.")] = None,
    plan: flags.PlanFile = None,
    json: flags.Json = False,
) -> None:
    """List the learned wordings, the least supported first."""
    from pydantic_core import to_json

    from plansmith.views.editing import entry_line
    from plansmith.views.output_formats import printable
    from plansmith.views.terminal import say

    entries = plansmith.wordings(run, field, plan)
    for entry in entries:
        print(to_json(entry._asdict()).decode() if json else printable(entry_line(entry)))
    if not entries:
        say(f"No wording was learned for {field!r}. Where it is said, it is by its name or by your pattern.")


@app.command()
@with_settings(READING)
def diff(
    first: Annotated[str, argument("RUN", "A run, or a plan file for the other run.")],
    second: Annotated[str, argument("OTHER", "Another run, or a plan file.")],
    source: flags.Input = "-",
    json: flags.Json = False,
    **settings: Any,
) -> None:
    """Show the sentences that change between two runs or plans."""
    from pydantic_core import to_json

    from plansmith.editing.differences import compare
    from plansmith.views.editing import change_lines
    from plansmith.views.output_formats import printable
    from plansmith.views.terminal import complain, say

    count = changed = failures = 0
    for change in compare(first, second, source, **settings):
        if isinstance(change, plansmith.PlansmithError):
            complain(change)
            failures += 1
            continue
        count += 1
        if change.removed or change.added:
            changed += 1
            removed, added = ([sentence.text for sentence in own] for own in (change.removed, change.added))
            line = {"id": change.after.id, "removed": removed, "added": added}
            print(to_json(line).decode() if json else printable("\n".join(change_lines(change))))
    say(f"{changed:,} of {count:,} texts change.")
    if failures:
        raise typer.Exit(1)


@app.command()
def serve(
    run: flags.Run,
    host: Annotated[str, option("The address to listen on. Default: 127.0.0.1.", "ADDRESS")] = "127.0.0.1",
    port: Annotated[int, option("Default: 8080.", "N", min=0, max=65535)] = 8080,
    plan: flags.PlanFile = None,
    max_messages: flags.MaxMessages = None,
    everything: flags.Everything = False,
    vary: flags.Vary = False,
    strict: flags.Strict = False,
    plugin: flags.Plugin = None,
) -> None:
    """Answer POST /generate over HTTP."""
    model = plansmith.load(run, plan, plugin)
    plansmith.serve(model, host, port, max_messages, everything=everything, vary=vary, strict=strict)
