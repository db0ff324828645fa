"""What library.py needs to know of a use of a library function."""

from collections import namedtuple

# `statement` is C that makes the struct `out` from the struct `in`, whose members `inputs` and
# `outputs` declare; `state` declares what else it needs. errors(cases, results) gives the error of
# each result. The cycles are those of the function `symbol`, or else of one around the statement.
# `weight` divides the number of cases.
Use = namedtuple(
    "Use",
    "group name statement inputs outputs operands errors tolerance symbol most_cycles state weight",
    defaults=(None, None, "", 1),
)


def against(model, distance=lambda result, true: abs(result - true)):
    """For a model that gives the true result, or a sequence of them, for one case."""

    def errors(cases, results):
        for case, result in zip(cases, results):
            true = model(*case)
            yield max(map(distance, result, true if isinstance(true, (tuple, list)) else [true]))

    return errors
