"""Runs notebooks and compares their text outputs with the stored ones, or stores them.

A cell tagged raises-exception must fail as stored; any other failure is an error.
"""

import argparse
import copy
import difflib
import sys
import tempfile

import nbformat
from nbclient import NotebookClient


def tidy(outputs):
    """Joins the pieces of a stream, and keeps of a slider only its value, since its widgets end with the kernel."""
    kept = []
    for output in outputs:
        output.get("data", {}).pop("application/vnd.jupyter.widget-view+json", None)
        if output.output_type == "stream" and kept and kept[-1].get("name") == output.name:
            kept[-1].text += output.text
        else:
            kept.append(output)
    return kept


def text(cell):
    lines = []
    for output in cell.outputs:
        if output.output_type == "stream":
            lines += [f"[{output.name}]", *output.text.splitlines()]
        elif output.output_type == "error":
            lines += [f"[{output.ename}]", *output.traceback]
        else:
            lines += [f"[{' '.join(sorted(output.data))}]", *output.data["text/plain"].splitlines()]
    return lines


def run(stored):
    notebook = copy.deepcopy(stored)
    with tempfile.TemporaryDirectory() as directory:
        resources = {"metadata": {"path": directory}}
        NotebookClient(notebook, timeout=300, record_timing=False, store_widget_state=False, resources=resources).execute()
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs = tidy(cell.outputs)
    nbformat.validate(notebook)
    return notebook


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--refresh", action="store_true")
    parser.add_argument("paths", nargs="+")
    args = parser.parse_args()
    failed = False
    for path in args.paths:
        stored = nbformat.read(path, as_version=4)
        fresh = run(stored)
        if args.refresh:
            nbformat.write(fresh, path)
            print(f"{path}: stored")
            continue
        cells = [(old, new) for old, new in zip(stored.cells, fresh.cells) if old.cell_type == "code"]
        changed = [(old, new) for old, new in cells if text(old) != text(new)]
        for old, new in changed:
            print(old.source, *difflib.unified_diff(text(old), text(new), "stored", "now", lineterm=""), sep="\n")
        print(f"{path}: {len(cells) - len(changed)} of {len(cells)} cells as stored")
        failed = failed or bool(changed)
    return failed


if __name__ == "__main__":
    sys.exit(main())
