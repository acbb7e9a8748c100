"""Makes reference.md from the docstrings of the public names. `make reference` runs it."""

import ast
import inspect
import re
import textwrap
from collections.abc import Iterable
from importlib import import_module
from itertools import pairwise
from pathlib import Path

import markov_core as mc
from markov_core.caching import cached_property
from markov_core.files.choices import Choices
from markov_core.hmm.fitting.training import Training
from markov_core.mcmc.gibbs import Gibbs
from markov_core.mcmc.metropolis import Metropolis

TOPICS = {
    "Chains": ["chain", "examples", "mcmc"],
    "Letters and rules": ["family"],
    "Reading and saving": ["files"],
    "Fitting": ["estimation"],
    "Hidden Markov models": ["hmm"],
    "Text": ["text"],
    "Figures": ["plots"],
    "Errors and constants": ["errors", "linalg"],
}
"""Under each heading, the packages whose public names it lists."""

PLUMBING = {
    "MarkovChain": "from_checked from_entries index named_unit position positions with_notes",
    "ContinuousChain": "from_checked from_entries index named_unit position positions with_notes",
    "ChainFamily": "moves read_values",
    "Fit": "at_order_1 check_decided closed_classes clusters newest next_counts "
    "next_probabilities refit",
    "HiddenMarkovModel": "observe of with_parameters",
    "NgramModel": "contexts",
}
"""Members that only other parts of the library call."""

NO_MEMBERS = (mc.NormalEmissions, mc.PoissonEmissions, mc.MarkovError, mc.Undecided)
"""Classes whose own docstrings say all that a caller needs."""

NOT_CALLED = ("Fit", "MarkovError", "NgramModel", "RateFit", "Sequences", "Undecided")
"""Classes that only the library makes, so their signatures are left out."""

RESULTS = {"fit_hmm": Training, "gibbs": Gibbs, "metropolis": Metropolis}
"""Classes with no public name, whose members follow the function that returns them."""

HEAD = """# Reference

`make reference` writes this page from the docstrings. The names are those of
`import markov_core as mc`, and the examples leave out the `mc.`. In every signature, `seed` is a
whole number or a NumPy `Generator`, `height` is in pixels, and `progress` is called with the share
of the job that is done. `start` and `exact` follow the [conventions](chains.md#conventions).
"""


def reference() -> str:
    entries, contents = [], ["| Topic | Names |", "| --- | --- |"]
    for topic, names in _topics().items():
        contents.append(f"| {topic} | {_links(names)} |")
        entries.append(f"## {topic}")
        for name, thing in names.items():
            entries += _entry(name, thing, "###")
            if inspect.isclass(thing):
                entries += _member_entries(thing)
            elif result := RESULTS.get(name):
                entries += [f"It returns a `{result.__name__}`.", *_member_entries(result)]
    return "\n\n".join([HEAD.strip(), "\n".join(contents), *entries]) + "\n"


def members(kind: type) -> dict[str, object]:
    """The public methods and properties of a class."""
    if kind in NO_MEMBERS:
        return {}
    hidden = PLUMBING.get(kind.__name__, "").split()
    found = {
        name: getattr(kind, name)
        for base in _own_bases(kind)
        for name in vars(base)
        if not name.startswith("_") and name not in hidden
    }
    return {
        name: member
        for name, member in sorted(found.items())
        if callable(member) or isinstance(member, property | cached_property)
    }


def _topics() -> dict[str, dict[str, object]]:
    topic_of = {package: topic for topic, packages in TOPICS.items() for package in packages}
    topics = {topic: {} for topic in TOPICS}
    for name, module in _public_modules().items():
        topics[topic_of[module.split(".")[0]]][name] = getattr(mc, name)
    topics["Reading and saving"]["Choices"] = Choices
    return topics


def _public_modules() -> dict[str, str]:
    stub = ast.parse(Path(mc.__file__).with_suffix(".pyi").read_text(encoding="utf-8"))
    modules = {alias.name: line.module for line in stub.body for alias in line.names}
    order = sorted(modules, key=lambda name: (name != "MarkovChain", name.lower()))
    return {name: modules[name] for name in order}  # The others refer back to MarkovChain.


def _own_bases(kind: type) -> list[type]:
    return [base for base in kind.__mro__ if base.__module__.startswith("markov_core")]


def _entry(name: str, thing: object, level: str) -> list[str]:
    if isinstance(thing, float):
        module = import_module(f"markov_core.{_public_modules()[name]}")
        return [f"{level} {name}", _markdown(_attributes(module)[name])]
    made_by_library = inspect.isclass(thing) and (name not in mc.__all__ or name in NOT_CALLED)
    called = callable(thing) and not made_by_library
    call = [f"```python\n{_signature(name, thing)}\n```"] if called else []
    return [f"{level} {_heading(name)}", *call, _markdown(inspect.getdoc(thing) or "")]


def _member_entries(kind: type) -> list[str]:
    own, entries = members(kind), []
    bases = [] if kind in NO_MEMBERS else _own_bases(kind)
    if fields := {name: text for base in bases for name, text in _attributes(base).items()}:
        entries.append("\n".join(f"- `{name}`: {_one_line(text)}" for name, text in fields.items()))
    if kind is mc.ContinuousChain:
        shared = [name for name in own if own[name] is getattr(mc.MarkovChain, name, None)]
        links = _links(f"MarkovChain.{name}" for name in shared)
        entries.append(f"These are as for `MarkovChain`, with time in place of steps: {links}.")
        own = {name: member for name, member in own.items() if name not in shared}
    for name, member in own.items():
        if inspect.getdoc(member):
            entries += _entry(f"{kind.__name__}.{name}", member, "####")
    return entries


def _attributes(owner: object) -> dict[str, str]:
    """The strings that follow assignments in a class or module, which Python does not keep."""
    tree = ast.parse(inspect.getsource(owner))
    found = {}
    for line, after in pairwise(tree.body[0].body if inspect.isclass(owner) else tree.body):
        if isinstance(line, ast.Assign | ast.AnnAssign) and isinstance(after, ast.Expr):
            name = ast.unparse(line.targets[0] if isinstance(line, ast.Assign) else line.target)
            if isinstance(after.value, ast.Constant) and not name.startswith("_"):
                found[name] = inspect.cleandoc(after.value.value)
    return found


def _signature(name: str, function: object) -> str:
    parameters = list(inspect.signature(function).parameters.values())
    is_method = "." in name and not inspect.ismethod(function)
    plain = [each.replace(annotation=each.empty) for each in parameters[is_method:]]
    return textwrap.fill(f"{name}{inspect.Signature(plain)}", 96, subsequent_indent="    ")


def _markdown(docstring: str) -> str:
    """Examples become code blocks, and `Args:` a list."""
    blocks = []
    for paragraph in docstring.split("\n\n"):
        if paragraph.startswith(">>>"):
            blocks.append(f"```python\n{paragraph}\n```")
        elif paragraph.startswith("Args:\n"):
            listed = textwrap.dedent(paragraph.removeprefix("Args:\n"))
            blocks.append(re.sub(r"^([*\w]+):", r"- `\1`:", listed, flags=re.MULTILINE))
        else:
            blocks.append(paragraph)
    return "\n\n".join(blocks)


def _heading(name: str) -> str:
    """Anchors ignore case, so a class that shares its name with a function needs more words."""
    return f"The {name} class" if name != name.lower() and name.lower() in mc.__all__ else name


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _links(names: Iterable[str]) -> str:
    anchors = {name: _heading(name).replace(".", "").replace(" ", "-").lower() for name in names}
    return ", ".join(f"[`{name.split('.')[-1]}`](#{anchor})" for name, anchor in anchors.items())


if __name__ == "__main__":
    Path(__file__).with_suffix(".md").write_text(reference(), encoding="utf-8")
