"""Tests the installed kernel under the tools that run and export whole notebooks."""

import os
import tempfile
import unittest

import nbformat
import papermill
from bs4 import BeautifulSoup
from nbclient import NotebookClient
from nbconvert import HTMLExporter
from nbformat.v4 import new_code_cell, new_notebook


def notebook(*sources):
    spec = {"name": "bezout", "display_name": "Bézout (Go)", "language": "go"}
    return new_notebook(cells=[new_code_cell(source) for source in sources], metadata={"kernelspec": spec})


def run(*sources):
    result = NotebookClient(notebook(*sources), timeout=120).execute()
    nbformat.validate(result)
    return result


class Watcher(NotebookClient):
    saw_bar = False

    def process_message(self, msg, cell, cell_index):
        self.saw_bar = self.saw_bar or "<progress" in str(msg["content"])
        return super().process_message(msg, cell, cell_index)


class Nbclient(unittest.TestCase):
    def test_outputs(self):
        everything, one, lines = (
            cell.outputs[0].data for cell in run("%help", "H?", 'display.Any("application/x-ndjson", "[1]")').cells
        )
        self.assertIn("%who", everything["text/plain"])
        self.assertIn("H(", one["text/plain"])
        self.assertEqual(lines["application/x-ndjson"], "[1]")

    def test_slider(self):
        (output,) = run("interact(1, 9, func(n int) any { return n * n })").cells[0].outputs
        self.assertEqual(output.data["text/plain"], "n = 5\n25")
        self.assertIn("application/vnd.jupyter.widget-view+json", output.data)

    def test_progress_leaves_nothing(self):
        slow = "check(200, func(a, b int) bool { if a*b == 200*200 { time.Sleep(2 * time.Second) }; return true })"
        client = Watcher(notebook(slow, 'fmt.Println("text"); ' + slow), timeout=120)
        alone, after_text = client.execute().cells
        self.assertTrue(client.saw_bar)
        self.assertEqual([output.output_type for output in alone.outputs], ["execute_result"])
        self.assertEqual([output.output_type for output in after_text.outputs], ["stream", "execute_result"])


class Export(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.notebook = run("wythoff.Table(2)", "euclid(34, 12)", '[][]string{{"<i>"}, {"b"}}', "plot([]int{1, 4, 9})")

    def export(self, sanitize):
        html, _ = HTMLExporter(sanitize_html=sanitize).from_notebook_node(self.notebook)
        page = BeautifulSoup(html, "html.parser")
        tables = [[[cell.text for cell in row("td")] for row in table("tr")] for table in page("table")]
        self.assertEqual(tables[0], [["a\\b", "0", "1", "2"], ["0", "0", "1", "2"], ["1", "1", "2", "0"], ["2", "2", "0", "1"]])
        self.assertEqual(tables[1][0], ["Winning move", "to (10, 12)"])
        self.assertEqual(tables[2][1], ["[0]", "<i>"])
        self.assertTrue(page.select('.jp-RenderedImage img[src^="data:image/png"]'))
        return page

    def test_as_it_is(self):
        page = self.export(sanitize=False)
        self.assertTrue(page.select('td[style*="background-color"]'))

    def test_sanitized(self):
        page = self.export(sanitize=True)
        # The sanitizer writes out a tbody that its own parser supplies, where the style sheet hides it.
        self.assertRegex("".join(style.string or "" for style in page("style")), r"div\.jp-ToolbarButton \{\s*color: transparent")
        for text in page.select("div.jp-ToolbarButton > table"):
            for stray in text(string=True, recursive=False):
                stray.extract()
        shown = "".join(output.text for output in page.select(".jp-RenderedHTML"))
        self.assertEqual(shown.count("<"), 1, shown)  # that of the matrix's own "<i>"


class Papermill(unittest.TestCase):
    def execute(self, **parameters):
        source = notebook("n := 10", "H(n)")
        source.cells[0].metadata.tags = ["parameters"]
        with tempfile.TemporaryDirectory() as directory:
            path = os.path.join(directory, "in.ipynb")
            nbformat.write(source, path)
            return papermill.execute_notebook(
                path, os.path.join(directory, "out.ipynb"), parameters, language=".net-csharp", progress_bar=False
            )

    def test_parameters(self):
        self.assertEqual(self.execute(n=100).cells[-1].outputs[0].data["text/plain"], "2043")
        self.assertEqual(self.execute(n=1e9).cells[-1].outputs[0].data["text/plain"], "202642367520564145")

    def test_failure(self):
        with self.assertRaisesRegex(papermill.PapermillExecutionError, "cannot use n"):
            self.execute(n="text")


if __name__ == "__main__":
    unittest.main(verbosity=2)
