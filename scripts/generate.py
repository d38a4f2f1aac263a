"""Writes what follows from the library's option tables: types, and the manual's tables.

    generate.py PROGRAM [--check]
"""

import json
import re
import subprocess
import sys
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
NOTE = "Generated from the library's option tables by ./dev format."

Field = dict[str, Any]
Task = dict[str, Any]

# The released names of the types that are not called after their task.
TYPE_NAMES = {
    "AnalyzeOptions": "MapOptions",
    "AnalyzeReport": "MapReport",
    "EditReport": "MapReport",
    "SynthesizeReport": "SynthesisReport",
    "RestoreReport": "JobReport",
}

TYPESCRIPT = {
    "switch": "boolean",
    "integer": "number",
    "number": "number",
    "text": "string",
    "point": "string | [number, number]",
    "size": "string | number",
    "rectangle": "string",
    "image": "Image | Source",
    "bank": "number | Bank | Source",
}


def camel_case(name: str) -> str:
    return re.sub(r"_(.)", lambda match: match[1].upper(), name)


def type_name(task: Task, part: str) -> str:
    name = task["name"].capitalize() + part
    return TYPE_NAMES.get(name, name)


def typescript_member(field: Field, is_option: bool) -> str:
    choices = [json.dumps(choice) for choice in field["choices"]]
    if is_option:
        choices += [choice for choice in field["choices"] if choice.isdigit()]
    kind = " | ".join(choices) or TYPESCRIPT[field["kind"]]
    name = camel_case(field["name"]) if is_option else field["name"]
    optional = is_option or (field["optional"] and name != "stop_reason")
    default = f" Default: {field['default']}." if is_option else ""
    return f"  /** {field['help']}.{default} */\n  {name}{'?' * optional}: {kind};\n"


def typescript(tasks: list[Task]) -> str:
    types = {}
    for task in tasks:
        for part, base in [("Options", " extends RunOptions"), ("Report", "")]:
            members = "".join(typescript_member(field, bool(base)) for field in task[part.lower()])
            name = type_name(task, part)
            types[name] = f"export interface {name}{base} {{\n{members}}}\n"
    sources = {camel_case(field["name"]) for task in tasks for field in task["options"]
               if field["kind"] in ("image", "bank")}
    return "\n".join([
        f"// biome-ignore-all format: {NOTE}",
        'import type { Bank, Image, RunOptions, Source } from "./values.js";\n',
        "/** The options that are images or banks. */",
        f"export const sourceOptions = {json.dumps(sorted(sources))};\n",
        *types.values(),
    ])


def table(columns: list[str], rows: dict[tuple[str, ...], list[str]]) -> str:
    """Each row once, with the commands that have it as its second column."""
    lines = [f"| {' | '.join(columns)} |", "|---" * len(columns) + "|"]
    for (name, *rest), commands in rows.items():
        lines.append(f"| {' | '.join([name, ', '.join(commands), *rest])} |")
    return "\n".join(lines)


def flag(field: Field) -> str:
    negative = "no-" if field["kind"] == "switch" and field["default"] == "true" else ""
    return f"`--{negative}{field['name'].replace('_', '-')}`"


def meaning(field: Field) -> str:
    choices = ", ".join(f"`{choice}`" for choice in field["choices"])
    turned_off = field["kind"] == "switch" and field["default"] == "true"
    return "Turn off: " * turned_off + field["help"] + (f": {choices}" if choices else "")


def manual(tables: dict[str, Any], page: str) -> str:
    options: dict[tuple[str, ...], list[str]] = {}
    reports: dict[tuple[str, ...], list[str]] = {}
    for task in [*tables["tasks"], {"command": "all", "options": tables["machine"], "report": []}]:
        for field in task["options"]:
            plain_switch = field["kind"] == "switch" and not field["optional"]
            row = (flag(field), meaning(field), "" if plain_switch else field["default"])
            options.setdefault(row, []).append(task["command"])
        for field in task["report"]:
            reports.setdefault((f"`{field['name']}`", meaning(field)), []).append(task["command"])
    for name, text in [("options", table(["Option", "Commands", "Meaning", "Default"], options)),
                       ("reports", table(["Field", "Commands", "Meaning"], reports))]:
        start, end = f"<!-- {name}: generated -->\n", "<!-- end -->"
        before, rest = page.split(start)
        page = f"{before}{start}\n{text}\n\n{rest[rest.index(end):]}"
    return page


def main(program: str, *flags: str) -> None:
    tables = json.loads(subprocess.run([program, "--describe"], stdout=subprocess.PIPE,
                                       check=True).stdout)
    files = {
        "web/src/tasks.ts": typescript(tables["tasks"]),
        "docs/cli.md": manual(tables, (ROOT / "docs/cli.md").read_text()),
    }
    for name, text in files.items():
        if "--check" not in flags:
            (ROOT / name).write_text(text)
        elif (ROOT / name).read_text() != text:
            sys.exit(f"{name} is out of date; run ./dev format")


if __name__ == "__main__":
    main(*sys.argv[1:])
