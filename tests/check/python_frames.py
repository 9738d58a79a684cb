"""Reports carry the Python file and line, whoever holds the interpreter's lock. The argument is libascendcl.so."""

import ctypes
import importlib
import os
import subprocess
import sys
import threading
import unittest

LIBRARY = sys.argv.pop(1)


def free_wrongly(runtime):
    runtime.aclrtFree(ctypes.c_void_p(8))


def report_of(way):
    settings = {**os.environ, "FOOTHILL_CHECK": "1"}
    child = subprocess.run([sys.executable, __file__, LIBRARY, way], env=settings, capture_output=True, timeout=120)
    return child.returncode, child.stderr.decode()


class PythonFrames(unittest.TestCase):
    def test_the_line_is_named(self):
        line = free_wrongly.__code__.co_firstlineno + 1
        for way in ("released", "held", "thread"):
            status, report = report_of(way)
            self.assertEqual(status, 86, report)
            self.assertIn(f'python_frames.py", line {line}, in free_wrongly', report, way)

    def test_a_second_interpreter_changes_nothing(self):
        line = free_wrongly.__code__.co_firstlineno + 1
        for way in ("released", "held", "thread"):
            status, report = report_of(f"{way} beside another interpreter")
            self.assertEqual(status, 86, report)
            self.assertIn(f'python_frames.py", line {line}, in free_wrongly', report, way)

    def test_a_call_from_a_second_interpreter_is_reported(self):
        for loader in ("CDLL", "PyDLL"):
            status, report = report_of(loader)
            self.assertEqual(status, 86, report)
            self.assertIn("bad free", report)

    def test_a_kept_lock_costs_only_the_line(self):
        status, report = report_of("kept")
        self.assertEqual(status, 86, report)
        self.assertIn("bad free", report)


def in_another_interpreter(code):
    """Returns the means to keep it alive. It shares the main one's lock, since ctypes needs that."""
    if sys.version_info >= (3, 13):
        interpreters = importlib.import_module("_interpreters")
        made = interpreters.create("legacy")
    else:
        interpreters = importlib.import_module("_xxsubinterpreters")
        made = interpreters.create(isolated=False)
    interpreters.run_string(made, code)
    return made


def run(way):
    if way.endswith("DLL"):
        in_another_interpreter(f"import ctypes; ctypes.{way}({LIBRARY!r}).aclrtFree(ctypes.c_void_p(8))")
        return
    way, _, company = way.partition(" ")
    _kept_alive = in_another_interpreter("pass") if company else None
    runtime = (ctypes.PyDLL if way == "held" else ctypes.CDLL)(LIBRARY)
    if way == "thread":
        threading.Thread(target=free_wrongly, args=(runtime,)).start()
    elif way == "kept":
        # The other thread gets the lock when this one lets go of it for the call, and never gives it back.
        sys.setswitchinterval(1000)
        free = runtime.aclrtFree
        pause = ctypes.PyDLL(None).pause
        go = threading.Event()
        threading.Thread(target=lambda: go.wait() and pause(), daemon=True).start()
        go.set()
        sum(range(10**7))
        free(ctypes.c_void_p(8))
    else:
        free_wrongly(runtime)


if __name__ == "__main__":
    run(sys.argv[1]) if len(sys.argv) > 1 else unittest.main()
