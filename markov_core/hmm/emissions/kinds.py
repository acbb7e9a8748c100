"""The kinds of emission, by the names that `fit_hmm` and saved files use."""

from markov_core.errors import check_choice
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
    check_choice(str(name).lower(), KINDS, "emission")
    return KINDS[name.lower()]
