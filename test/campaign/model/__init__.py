"""An interpreter of the C that our generators write, as the chip must run it.

It shares nothing with the compiler. It refuses whatever has no defined result, so a generator may
write carelessly and try again, and a reducer cannot wander off into undefined behaviour. What it
does not notice is a dependence on the order of evaluation, or on when interrupts come.

Text is parsed once, straight into Python closures that take the frame of the running function.
"""

from .statements import Unit
from .values import Undefined

__all__ = ["Undefined", "Unit"]
