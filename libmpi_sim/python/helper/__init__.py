"""The library's helper in a Python rank, where it is called _mpisim. It knows the program's source and its values.

The C files above call its modules' functions. It imports little, since every rank waits for that, and it never
runs the program's own code.
"""

import os
import sys

sys.dont_write_bytecode = True
__path__ = [os.path.dirname(__file__)]
