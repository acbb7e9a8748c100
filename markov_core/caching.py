"""Results kept on the immutable object that they describe, and freed with it."""

from collections.abc import Callable
from functools import wraps
from typing import Any, Generic, TypeVar, cast

_Value = TypeVar("_Value")
_Question = TypeVar("_Question", bound=Callable[..., Any])


class cached_property(Generic[_Value]):
    """`functools.cached_property` without its lock.

    On Python 3.11 that lock is shared by all instances, so one visitor's long solve would hold up
    every other visitor's chain.
    """

    def __init__(self, compute: Callable[[Any], _Value]) -> None:
        self.compute, self.__doc__ = compute, compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> _Value:
        if instance is None:
            return cast("_Value", self)
        value = vars(instance)[self.compute.__name__] = self.compute(instance)
        return value


def cached(question: _Question) -> _Question:
    """Work a question out once for each object and arguments. Callers must not alter the answer."""

    @wraps(question)
    def ask(subject: object, *arguments: object) -> Any:
        answers, key = vars(subject).setdefault("_answers", {}), (question, *arguments)
        if key not in answers:
            answers[key] = question(subject, *arguments)
        return answers[key]

    return cast("_Question", ask)
