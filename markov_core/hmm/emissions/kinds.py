"""The kinds of emission, by the names that `fit_hmm` and saved files use."""

from markov_core.errors import MarkovError, listing, quoted
from markov_core.hmm.emissions.base import Emissions
from markov_core.hmm.emissions.categorical import CategoricalEmissions
from markov_core.hmm.emissions.normal import NormalEmissions
from markov_core.hmm.emissions.poisson import PoissonEmissions

KINDS: dict[str, type[Emissions]] = {
    "categorical": CategoricalEmissions,
    "normal": NormalEmissions,
    "poisson": PoissonEmissions,
}


def emission_kind(name: str) -> type[Emissions]:
    try:
        return KINDS[str(name).lower()]
    except KeyError:
        choices = listing(KINDS, joiner="or")
        raise MarkovError(f"There is no emission {quoted(name)}. Choose {choices}.") from None
