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
    name: str = task["name"].capitalize() + part
    return TYPE_NAMES.get(name, name)


def may_be_absent(field: Field) -> bool:
    """A finished job always has a reason."""
    return bool(field["optional"]) and field["name"] != "stop_reason"


def typescript_member(field: Field, is_option: bool) -> str:
    choices = [json.dumps(choice) for choice in field["choices"]]
    if is_option:
        choices += [choice for choice in field["choices"] if choice.isdigit()]
    kind = " | ".join(choices) or TYPESCRIPT[field["kind"]]
    name = camel_case(field["name"]) if is_option else field["name"]
    optional = is_option or may_be_absent(field)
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


PYTHON = {
    "switch": "bool",
    "integer": "int",
    "number": "float",
    "text": "str",
    "point": "str | tuple[float, float]",
    "size": "str | int | tuple[int, int]",
    "rectangle": "str",
    "image": "ImageLike",
    "bank": "BankLike",
}

# The first parameter of a function, and how it is packed.
PYTHON_INPUTS = {
    "image": ("image: ImageLike", "[pack(image)]"),
    "images": ("images: Sequence[ImageLike] | Iterator[ImageLike] | ImageLike | None = None", "pack_images(images)"),
    "map": ("map: Map | Source", "[pack(map)]"),
    "image or map": ("target: Map | ImageLike", "[pack(target)]"),
    "jpeg": ("jpeg: Source", "[pack(jpeg)]"),
}

PYTHON_HEAD = f'''"""{NOTE}"""
# flake8: noqa: E501

from collections.abc import Iterator, Sequence
from typing import Literal, NotRequired, TypedDict

from lowdim._engine import run
from lowdim._values import (
    BankLike, BankResult, ImageLike, ImageResult, Map, OnProgress, Source, bank_of, image_of, map_of,
    pack, pack_images, pack_options,
)
'''


def python_type(field: Field) -> str:
    choices = [choice if choice.isdigit() else json.dumps(choice) for choice in field["choices"]]
    return f"Literal[{', '.join(choices)}]" if choices else PYTHON[field["kind"]]


def python_report(task: Task) -> str:
    lines = [f"class {type_name(task, 'Report')}(TypedDict):"]
    for field in task["report"]:
        kind = python_type(field)
        kind = f"NotRequired[{kind}]" if may_be_absent(field) else kind
        lines.append(f"    {field['name']}: {kind}  # {field['help']}.")
    return "\n".join(lines) + "\n"


def python_function(task: Task, machine: list[Field]) -> str:
    fields = [field for field in task["options"] + machine if field["name"] != "threads"]
    parameter, inputs = PYTHON_INPUTS[task["takes"]]
    makes = task["makes"]
    result = "Map" if makes == "map" else f"{makes.capitalize()}Result[{type_name(task, 'Report')}]"
    return "\n".join([
        f"def {task['name']}(\n    {parameter},\n    *,",
        *(f"    {field['name']}: {python_type(field)} | None = None," for field in fields),
        f"    threads: int = 0,\n    on_progress: OnProgress = None,\n) -> {result}:",
        f'    """{task["help"]}.\n',
        *(f"    {field['name']}: {field['help']}. Default: {field['default']}."
          for field in task["options"] + machine),
        '    on_progress: Called about twenty times a second.\n    """',
        "    options = pack_options({",
        *(f'        "{field["name"]}": ("{field["kind"]}", {field["name"]}),' for field in fields),
        "    })",
        f'    return {makes}_of(run("{task["name"]}", {inputs}, options, threads, on_progress))\n',
    ])


def python(tables: dict[str, Any]) -> str:
    tasks = [task for task in tables["tasks"] if task["name"] != "convert"]
    reports = dict.fromkeys(python_report(task) for task in tasks if task["makes"] != "map")
    kinds = {field["name"]: field["kind"] for task in tasks for field in task["options"]
             if field["kind"] in ("image", "bank", "point", "size")}
    packing = f"# The options that are packed in a way of their own.\nKINDS = {json.dumps(kinds)}\n"
    return "\n\n".join([f"{PYTHON_HEAD}\n{packing}", *reports,
                        *(python_function(task, tables["machine"]) for task in tasks)])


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
    return f"{'Turn off: ' * turned_off}{field['help']}{': ' * bool(choices)}{choices}"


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
        "native/python/lowdim/_tasks.py": python(tables),
        "docs/cli.md": manual(tables, (ROOT / "docs/cli.md").read_text()),
    }
    for name, text in files.items():
        if "--check" not in flags:
            (ROOT / name).write_text(text)
        elif (ROOT / name).read_text() != text:
            sys.exit(f"{name} is out of date; run ./dev format")


if __name__ == "__main__":
    main(*sys.argv[1:])
