"""The benchmarks, each in a process of its own, as Markdown tables: ./run bench [NAME...]"""

import importlib
import os
import subprocess
import sys
import tempfile

NAMES = ("epochs", "window", "features", "commands", "history", "stress")


def print_table(name):
    module = importlib.import_module(f"tests.benchmarks.{name}")
    print(f"\n## {name}\n\n| {' | '.join(module.HEADINGS)} |\n|{'---|' * len(module.HEADINGS)}")
    for row in module.measure():
        print(f"| {' | '.join(row)} |", flush=True)


if sys.argv[1:2] == ["--here"]:
    print_table(sys.argv[2])
elif unknown := set(sys.argv[1:]) - set(NAMES):
    sys.exit(f"no benchmark is called {unknown.pop()}; choose from {', '.join(NAMES)}")
else:
    os.environ.pop("PYTHONDONTWRITEBYTECODE", None)  # users' launches read compiled code
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    for name in sys.argv[1:] or NAMES:
        with tempfile.TemporaryDirectory() as home:
            command = [sys.executable, "-m", "tests.benchmarks", "--here", name]
            subprocess.run(command, env=os.environ | {"BACKSCOPE_HOME": home}, check=True)
