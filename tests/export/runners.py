"""Run predictors where they are meant to run.

A runner takes (model, rows) cases. For each row it gives None for an error, or else the class's
index, the probabilities and, but for SQL, whether the predictor is sure at each of CONFIDENCES.
"""

import html
import inspect
import json
import os
import re
import shutil
import sqlite3
import subprocess
import tempfile
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from types import SimpleNamespace

import pytest

from pynb.export import to_predictor
from pynb.fitted import Fitted
from tests.support import absent, only_in_full, program, runtime

STRICT = ["-Wall", "-Wextra", "-Werror", "-pedantic", "-Wshadow", "-Wdouble-promotion"]
CONFIDENCES = [0, 0.75]


def output(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, timeout=300, **options)
    assert done.returncode == 0, (done.stdout[-2000:] + done.stderr[:4000]).decode(errors="replace")
    return done.stdout.decode()


def module_of(model):
    """The names in a Python predictor."""
    module = {}
    exec(to_predictor(model, "python"), module)
    return module


def by_line(text):
    return [json.loads(line) for line in text.split("\n") if line]


def answer(module, row):
    """Other Pythons run this function's source too."""
    try:
        labels = module.predict([row])
        sure = [module.predict([row], least) == labels for least in CONFIDENCES]
        return [module.CLASSES.index(labels[0]), module.predict_proba([row])[0], sure]
    except ValueError:
        return None


def this_python(cases):
    results = []
    for model, rows in cases:
        module = SimpleNamespace(**module_of(model))
        results.append([answer(module, row) for row in rows])
    return results


def python(name, cases, folder):
    script = "import json, sys\nsys.path.insert(0, '.')\nnan, inf = float('nan'), float('inf')\n"
    script += f"CONFIDENCES = {CONFIDENCES}\n{inspect.getsource(answer)}"
    for number, (model, rows) in enumerate(cases):
        (folder / f"m{number}.py").write_text(to_predictor(model, "python"), "utf-8")
        script += (
            f"import m{number}\nprint(json.dumps([answer(m{number}, row) for row in {rows!a}]))\n"
        )
    (folder / "main.py").write_text(script, "ascii")
    heap = ["-X", "heapsize=200M"] if name == "micropython" else ["-B"]
    return by_line(output(*runtime(name), *heap, "main.py", cwd=folder))


def javascript_main(cases, folder):
    script = f"const confidences = {CONFIDENCES};"
    script += """
function answer(module, row) {
  try {
    const sure = confidences.map((least) => module.predict([row], least)[0] !== null);
    return [module.classes.indexOf(module.predict([row])[0]), module.predictProba([row])[0], sure];
  } catch (error) {
    if (error.constructor !== Error) throw error;
    return null;
  }
}
const lines = [];
"""
    for number, (model, rows) in enumerate(cases):
        (folder / f"m{number}.mjs").write_text(to_predictor(model, "javascript"), "utf-8")
        script += f'import * as m{number} from "./m{number}.mjs";\n'
        given = json.dumps(rows).replace('"__proto__":', '["__proto__"]:')  # or it would be no key
        script += f"lines.push(JSON.stringify({given}.map((row) => answer(m{number}, row))));\n"
    return script


def node(cases, folder):
    (folder / "main.mjs").write_text(
        javascript_main(cases, folder) + 'console.log(lines.join("\\n"));'
    )
    return by_line(output(program("node"), folder / "main.mjs"))


def chromium(cases, folder):
    show = 'document.getElementById("out").textContent = lines.join("\\n");'
    (folder / "main.mjs").write_text(javascript_main(cases, folder) + show)
    (folder / "page.html").write_text(
        '<pre id="out"></pre><script type="module" src="main.mjs"></script>'
    )
    flags = "--headless --disable-gpu --no-first-run --disable-background-networking"
    flags += " --disable-component-update"
    flags += " --allow-file-access-from-files --dump-dom" + " --no-sandbox" * is_root()
    profile, page = f"--user-data-dir={folder / 'profile'}", (folder / "page.html").as_uri()
    page = output(program("chromium"), *flags.split(), profile, page)
    return by_line(html.unescape(re.search('(?s)<pre id="out">(.*)</pre>', page)[1]))


def is_root():
    return hasattr(os, "geteuid") and os.geteuid() == 0


def is_missing(cell):
    return cell is None or cell != cell


def in_order(model, row):
    kinds = Fitted(model).kinds
    absent_cell = 0 if "count" in kinds.values() else None
    return [row.get(key, absent_cell) for key in kinds] if isinstance(row, dict) else list(row)


def c_string(text):
    data = text if isinstance(text, bytes) else text.encode("utf-8", "surrogatepass")
    return '"' + "".join(f"\\{byte:03o}" for byte in data) + '"'


def c_block(name, model, row):
    """A block of C that gives `show` the answers for a row."""
    kinds, macro = list(Fitted(model).kinds.values()), name.upper()
    cells, texts = [], []
    if not kinds or isinstance(row, str):
        end, arguments, texts = "_text", "texts[0]", ["0" if row is None else c_string(row)]
    else:
        for column, (kind, cell) in enumerate(zip(kinds, in_order(model, row))):
            if kind == "text":
                texts.append("0" if is_missing(cell) else c_string(cell))
            if is_missing(cell) or kind in ("text", "ignore"):
                cells.append("NAN")
            elif isinstance(cell, (str, tuple)):
                cells.append(f"{name}_category({column}, {c_string(str(cell))})")
            else:
                cells.append(f"({macro}_CELL)" + repr(float(cell)).replace("inf", "INFINITY"))
        end, arguments = ("_with_texts", "row, texts") if texts else ("", "row")
    block = f"float p[{macro}_CLASSES]; " + f"{macro}_CELL row[] = {{{', '.join(cells)}}}; " * bool(
        cells
    )
    block += f"const char *texts[] = {{{', '.join(texts)}}}; " * bool(texts)
    both = f"{'row' if cells else 0}, {'texts' if texts else 0}"
    calls = [f"{name}_predict{end}({arguments})", f"{name}_predict_proba{end}({arguments}, p)"]
    calls += [f"{name}_predict_sure({both}, {least:f}f)" for least in CONFIDENCES]
    return f"{{ {block}show({', '.join(calls)}, p, {macro}_CLASSES); }}\n"


SHOW = r"""#include <stdio.h>
static void show(int k, int again, int sure, int surer, const float *p, int classes) {
    printf("%d %d %d %d", k, again, sure, surer);
    for (int i = 0; k >= 0 && i < classes; i++) printf(" %ld", (long)(p[i] * 1e9f));
    printf(";\n");
}
"""


def shown(text, cases):
    answers = []
    for line in re.findall(r"([-\d ]+);", text):
        k, again, sure, surer, *billionths = map(int, line.split())
        assert again == k and {sure, surer} <= ({k, -2} if k >= 0 else {-1})
        answers.append(
            None if k < 0 else [k, [x / 1e9 for x in billionths], [sure == k, surer == k]]
        )
    return [[answers.pop(0) for _ in rows] for _, rows in cases]


def c(cases, folder, cell="float"):
    compiler, source, main = program("gcc"), SHOW, ""
    for number, (model, rows) in enumerate(cases):
        name = f"m{number}"
        (folder / f"{name}.h").write_text(to_predictor(model, "c", name), "utf-8")
        source += f'#define {name.upper()}_CELL {cell}\n#include "{name}.h"\n'
        main += "".join(c_block(name, model, row) for row in rows)
    (folder / "headers.c").write_text(source + "int main(void) { (void)show; }\n")
    output(program("g++"), "-x", "c++", *STRICT, "-fsyntax-only", folder / "headers.c")
    (folder / "main.c").write_text(f"{source}int main(void) {{\n{main}}}\n")
    checks = [
        "-Wno-overlength-strings",
        "-fsanitize=address,undefined",
        "-fno-sanitize-recover=all",
    ]
    output(compiler, "-std=c99", *STRICT, *checks, "main.c", "-o", "main", "-lm", cwd=folder)
    return shown(output(folder / "main"), cases)


UNO = ["-Os", "-mmcu=atmega328p", "-Wall", "-Wextra", "-Werror"]
ON_UNO = """#include <avr/io.h>
#include <avr/sleep.h>
#include "model.h"
static int put(char c, FILE *) { loop_until_bit_is_set(UCSR0A, UDRE0); UDR0 = c; return 0; }
int main() {
    static FILE serial;
    UCSR0B = 1 << TXEN0;
    fdev_setup_stream(&serial, put, 0, _FDEV_SETUP_WRITE);
    stdout = &serial;
    %s
    sleep_mode(); // With interrupts off, this ends the simulation.
}
"""


def uno(cases, folder):
    """Each model in a firmware of its own, built as C++ like a sketch, and run in simavr."""
    text = ""
    for model, rows in cases:
        (folder / "model.h").write_text(to_predictor(model, "c"), "utf-8")
        (folder / "main.cpp").write_text(
            SHOW + ON_UNO % "".join(c_block("model", model, row) for row in rows)
        )
        output(
            program("avr-g++"),
            "-std=gnu++11",
            *UNO,
            "main.cpp",
            "-lm",
            "-o",
            "main.elf",
            cwd=folder,
        )
        command = [program("simavr"), "-m", "atmega328p", "-f", "16000000", folder / "main.elf"]
        done = subprocess.run(command, capture_output=True, text=True, timeout=60)
        text += re.sub(r"\x1b\[\d+m", "\n", done.stdout + done.stderr)
    return shown(text, cases)


def footprint(tools, flags, model, folder):
    """The bytes of flash and of static RAM that `predict` needs, with all that it links."""
    (folder / "model.h").write_text(to_predictor(model, "c"), "utf-8")
    argument, call = ("float", "predict") if Fitted(model).kinds else ("char", "predict_text")
    source = (
        f'#include "model.h"\nint start(const {argument} *row) {{ return model_{call}(row); }}\n'
    )
    (folder / "start.c").write_text(source)
    linking = "-std=c99 -nostartfiles -Wl,--gc-sections -Wl,--entry=start start.c -lm -o start.elf"
    output(program(f"{tools}-gcc"), *flags, *linking.split(), cwd=folder)
    table = output(program(f"{tools}-size"), folder / "start.elf")
    text, data, bss = map(int, table.splitlines()[1].split()[:3])
    return text + data, data + bss


M4 = [
    "-Os",
    "-mcpu=cortex-m4",
    "-mthumb",
    "-mfloat-abi=hard",
    "-mfpu=fpv4-sp-d16",
    "--specs=nano.specs",
]
cortex_m4 = partial(footprint, "arm-none-eabi", [*STRICT, *M4])
atmega328p = partial(footprint, "avr", UNO)


def sql_value(cell):
    if isinstance(cell, str):
        return "'" + cell.replace("'", "''") + "'"
    if isinstance(cell, float):
        return f"'{cell}'" if cell - cell else f"{cell:.17e}"
    return "NULL" if cell is None else str(cell)


def sql_table(model, rows):
    """The statements that make the table `model`, with an `id` first."""
    keys = list(Fitted(model).kinds)
    names = [str(key) if Fitted(model).has_names else f"x{key}" for key in keys]
    rows = [in_order(model, row) for row in rows]
    columns = ["row_id INTEGER"]
    for name, cells in zip(names, zip(*rows)):
        types = set(map(type, cells)) - {type(None)}
        kind = "TEXT" if str in types else "BOOLEAN" if types == {bool} else "DOUBLE PRECISION"
        if not types and Fitted(model).kinds[keys[len(columns) - 1]] == "categorical":
            kind = "TEXT"
        columns.append(
            '"' + name.replace('"', '""') + '" ' + ("BIGINT" if types == {int} else kind)
        )
    values = ",".join(f"({','.join(map(sql_value, [n, *row]))})" for n, row in enumerate(rows))
    return [
        f"CREATE TEMPORARY TABLE model ({', '.join(columns)})",
        f"INSERT INTO model VALUES {values}",
    ]


def sql(execute, cases):
    results = []
    for model, rows in cases:
        table = execute(sql_table(model, rows), to_predictor(model, "sql"))
        width, labels = 1 + len(Fitted(model).kinds), model.classes_
        assert [len(row) for row in table] == [width + 1 + len(labels)] * len(rows)
        answers = [row[width:] for row in table]
        results.append(
            [None if set(a) == {None} else [labels.index(a[0]), list(a[1:])] for a in answers]
        )
    return results


def on_sqlite(statements, query):
    with closing(sqlite3.connect(":memory:")) as database:
        if sqlite3.sqlite_version_info < (3, 38):
            absent("SQLite 3.38")
        for statement in statements:
            database.execute(statement.replace("'nan'", "NULL"))
        return database.execute(query).fetchall()


def on_duckdb(statements, query):
    only_in_full()
    with pytest.importorskip("duckdb").connect(config={"threads": 4}) as database:
        for statement in statements:
            database.execute(statement)
        return database.execute(query).fetchall()


def on_postgres(folder, statements, query):
    script = "\n;\n".join([*statements, f"SELECT row_to_json(whole) FROM ({query}) AS whole"])
    options = "-U pynb -d postgres -qAtX -v ON_ERROR_STOP=1"
    command = [program("psql"), "-h", folder, *options.split()]
    text = output(*command, input=script.encode(), env={**os.environ, "PGCLIENTENCODING": "UTF8"})
    return [list(row.values()) for row in by_line(text)]


@contextmanager
def postgres_server():
    """A throw-away server that listens only on a socket in its own folder."""
    only_in_full()
    found = shutil.which("initdb") or max(
        Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None
    )
    programs = Path(found or absent("PostgreSQL")).resolve().parent
    with tempfile.TemporaryDirectory() as folder:
        user = "postgres" if is_root() else None  # It refuses to be root.
        run = partial(output, cwd=folder, user=user)
        if is_root():
            shutil.chown(folder, "postgres")
        options = "-D data -U pynb -A trust -E UTF8 --locale=C -N"
        run(programs / "initdb", *options.split())
        control = [programs / "pg_ctl", "-D", "data", "-l", "log", "-w"]
        run(*control, "-o", f"-c listen_addresses= -k {folder} -F", "start")
        try:
            yield partial(on_postgres, folder)
        finally:
            run(*control, "-m", "immediate", "stop")


WITHOUT_FILES = {
    "python": this_python,
    "sqlite": partial(sql, on_sqlite),
    "duckdb": partial(sql, on_duckdb),
}
WITH_FILES = {
    "python-oldest": partial(python, "python-oldest"),
    "pypy3": partial(python, "pypy3"),
    "micropython": partial(python, "micropython"),
    "node": node,
    "chromium": chromium,
    "c": c,
    "c-double": partial(c, cell="double"),
    "uno": uno,
}
SCRIPTS = ["python", "python-oldest", "pypy3", "micropython", "node", "chromium"]
DATABASES = ["sqlite", "duckdb", "postgres"]
TARGETS = [*SCRIPTS, "c", "c-double", *DATABASES]
