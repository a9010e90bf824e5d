"""The programs in library/ and fortran/, compiled by other MPIs' own wrappers. STAND_IN_CASES=all takes every one."""

import functools
import os
import re

import pytest
from support import ROOT, SANITIZED, Shell
from test_library import CASES, LIGHT_CASES
from wrappers import DEBIAN_WRAPPERS, WRAPPERS, wrap

pytestmark = pytest.mark.skipif(SANITIZED, reason="another MPI's wrapper does not link the sanitizers")
# These files use calls that the wrapper's own header lacks.
TOO_NEW = {"openmpi": ("large_counts", "persistent", "newer_limits", "sessions"), "mpich": ("newer_limits", "sessions"),
           "mpich5": ()}
# Open MPI's header hides the calls that MPI 3.0 removed, and MPICH's has one name for each partitioned call.
FLAGS = ["-D_GNU_SOURCE", "-pthread", "-Werror=implicit-function-declaration", "-DOMPI_OMIT_MPI1_COMPAT_DECLS=0",
         "-DMPI_Psend_init_c=MPI_Psend_init", "-DMPI_Precv_init_c=MPI_Precv_init"]
PAIRS = [(wrapper, case) for wrapper in WRAPPERS for case in LIGHT_CASES if not case.startswith(TOO_NEW[wrapper])]
if os.environ.get("STAND_IN_CASES") != "all":
    PAIRS = [(wrapper, case) for wrapper, case in PAIRS if wrapper in DEBIAN_WRAPPERS and "environment." in case]


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    shell = Shell(tmp_path_factory.mktemp("wrapped"))

    @functools.lru_cache(maxsize=None)
    def build(wrapper, name):
        others = ["-c"] if name == "harness" else [build(wrapper, "harness")]
        return wrap(shell, wrapper, *FLAGS, ROOT / f"tests/library/{name}.c", *others,
                    output=f"{name}-{wrapper}" + ".o" * (name == "harness"))
    return build


@pytest.mark.parametrize("wrapper, case", PAIRS)
def test_case(shell, built, wrapper, case, device):
    ranks, ours, name = CASES[case]
    output = shell.output(*device, "-n", ranks, "--timeout", 150, "--compute", "free", built(wrapper, ours.name), name)
    assert output.endswith(f"{name} passed\n")


@pytest.mark.parametrize("wrapper, name, too_new", [
    ("openmpi", "interface", ["newer_calls"]), ("openmpi", "f08_plain", []),
    ("mpich", "interface", ["newer_calls", "explicit_interfaces"]), ("mpich", "f08_plain", []),
    ("mpich", "f08", ["callbacks"])])
def test_fortran(shell, wrapper, name, too_new):
    text = (ROOT / f"tests/fortran/{name}.f90").read_text()
    for subroutine in too_new:
        text = re.sub(rf"  subroutine {subroutine}\(.*?end subroutine|  call {subroutine}\(\)", "", text, flags=re.S)
    if wrapper == "mpich" and name == "interface":  # whose module does not declare it
        text = text.replace("\ncontains", "\n  external MPI_CONVERSION_FN_NULL\ncontains", 1)
    (shell.folder / "main.f90").write_text(text)
    program = wrap(shell, wrapper, "-O0", "main.f90", language="fort")
    assert shell.output("-n", 3, program) == "ok\n"
    assert shell.check("-n", 3, "--max-executions", 2, program).verdict == "ok"
    assert shell.output("--real", "-n", 3, program) == "ok\n"
