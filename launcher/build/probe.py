"""What the launcher asks an interpreter. Each answer has two lines.

    probe.py [SCRIPT]    its own path, and that of mpi4py's module; it also compiles the script
    probe.py --places    the folders of its packages, and all that it reads

Old interpreters must get far enough to be told that they are too old, so annotations are in quotes.
"""

import os
import sys

SYNTAX_ERROR, TOO_OLD = 3, 4


def folders_of(package: str) -> "list[str]":
    specs = (finder.find_spec(package, None) for finder in sys.meta_path if hasattr(finder, "find_spec"))
    return next((list(spec.submodule_search_locations or []) for spec in specs if spec), [])


def answer(*lines: str) -> None:
    sys.stdout.buffer.write(b"".join(os.fsencode(line) + b"\n" for line in lines))


def module_of_mpi4py() -> str:
    """A wheel may have one for each MPI, of which MPICH's sorts first, and a folder one for each Python."""
    version = "-%d%d" % sys.version_info[:2]
    return min((os.path.join(folder, name) for folder in folders_of("mpi4py") for name in os.listdir(folder)
                if name.startswith("MPI.") and name.endswith(".so") and (version in name or "cpython" not in name)),
               default="")


def check_syntax(path: str) -> None:
    # The ranks show the compiler's warnings.
    sys.modules["_warnings"].filters.insert(0, ("ignore", None, Warning, None, 0))
    try:
        with open(path, "rb") as script:
            compile(script.read(), path, "exec", dont_inherit=True)
    except (SyntaxError, ValueError) as error:
        sys.excepthook(type(error), error.with_traceback(None), None)
        sys.exit(SYNTAX_ERROR)


def tell_places() -> None:
    packages = [os.path.dirname(folder) for name in ("mpi4py", "numpy") for folder in folders_of(name)]
    files = [os.path.join(prefix, name) for prefix in (sys.prefix, sys.base_prefix)
             for name in ("lib", "lib64", "pyvenv.cfg")]
    # Debian's is a link into /etc.
    files.append(getattr(sys.modules.get("sitecustomize"), "__file__", sys.executable))
    answer(":".join(packages), ":".join(packages + files + [sys.executable]))


if sys.version_info < (3, 9):
    sys.exit(TOO_OLD)
if sys.argv[1:] == ["--places"]:
    tell_places()
else:
    module = module_of_mpi4py()
    answer(sys.executable, module)
    if module and sys.argv[1:]:
        check_syntax(sys.argv[1])
# The launcher is waiting, and an orderly end takes a tenth of the time.
sys.stdout.flush()
os._exit(0)
