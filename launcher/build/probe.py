"""Print this interpreter's path and its mpi4py's module, each on a line, and compile a script.

    probe.py [SCRIPT]

Old interpreters must get far enough to be told that they are too old, so it has no annotations.
"""

import os
import sys

SYNTAX_ERROR, TOO_OLD = 3, 4

if sys.version_info < (3, 9):
    sys.exit(TOO_OLD)

specs = (finder.find_spec("mpi4py", None) for finder in sys.meta_path if hasattr(finder, "find_spec"))
folders = next((spec.submodule_search_locations for spec in specs if spec), None) or []
# A wheel may have a module for each MPI, of which MPICH's sorts first. A shared folder may have one for each Python.
version = "-%d%d" % sys.version_info[:2]
modules = sorted(os.path.join(folder, name) for folder in folders for name in os.listdir(folder)
                 if name.startswith("MPI.") and name.endswith(".so") and (version in name or "cpython" not in name))
sys.stdout.buffer.write(b"".join(os.fsencode(path) + b"\n" for path in ([sys.executable] + modules + [""])[:2]))

if modules and sys.argv[1:]:
    # The ranks show the compiler's warnings.
    sys.modules["_warnings"].filters.insert(0, ("ignore", None, Warning, None, 0))
    try:
        with open(sys.argv[1], "rb") as script:
            compile(script.read(), sys.argv[1], "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        sys.excepthook(type(error), error.with_traceback(None), None)
        sys.exit(SYNTAX_ERROR)
