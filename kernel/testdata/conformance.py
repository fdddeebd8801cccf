"""Runs jupyter_kernel_test on the installed kernel. A skipped test is a failure."""

import sys
import unittest

import jupyter_kernel_test


class Kernel(jupyter_kernel_test.KernelTests):
    kernel_name = "bezout"
    language_name = "go"
    file_extension = ".go"
    code_hello_world = 'fmt.Println("hello, world")'
    code_stderr = 'fmt.Fprintln(os.Stderr, "oops")'
    completion_samples = [
        {"text": "totientS", "matches": {"totientSum"}},
        {"text": "strings.ToUpperS", "matches": {"ToUpperSpecial"}},
    ]
    complete_code_samples = ["1", "x := H(100)", "func f() {\n}", "%help"]
    incomplete_code_samples = ["for {", "x := []int{1,", "s := `a", "1 +"]
    invalid_code_samples = ["1 + )", "x := 7q"]
    code_page_something = "H?"
    code_generate_error = 'panic("oops")'
    code_execute_result = [
        {"code": "6 * 7", "result": "42"},
        {"code": "H(100)", "result": "2043"},
        {"code": '"a" + "b"', "result": "ab"},
        {"code": "plot([]int{1, 4, 9})", "mime": "image/png"},
    ]
    code_display_data = [
        {"code": 'Display(display.HTML("<b>bold</b>"))', "mime": "text/html"},
        {"code": 'Display(display.Math("x^2"))', "mime": "text/latex"},
    ]
    code_history_pattern = "6 *7"
    supported_history_operations = ("tail", "range", "search")
    code_inspect_sample = "euclid"
    code_clear_output = "display.Clear()"


class Welcome(jupyter_kernel_test.IopubWelcomeTests):
    kernel_name = "bezout"
    support_iopub_welcome = True


if __name__ == "__main__":
    result = unittest.main(exit=False, verbosity=2).result
    print(f"{result.testsRun} tests, {len(result.skipped)} skipped")
    sys.exit(not result.wasSuccessful() or bool(result.skipped) or result.testsRun == 0)
