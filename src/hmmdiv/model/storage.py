"""The .npz file that holds a model set. docs/results.md describes the format."""

import json
import zipfile
import zlib
from pathlib import Path

import numpy as np

from hmmdiv.errors import InputError
from hmmdiv.files.whole import written_whole
from hmmdiv.model.mixtures import Mixtures
from hmmdiv.model.model_set import Bigram, FrontEnd, ModelSet, SearchWeights, Topology
from hmmdiv.settings.features import FeatureSettings

FORMAT_VERSION = 2
_FORMAT_1_FEATURES = {"trim_silence": False, "exact_rate": True}
"""How the features of every file of format 1 were made. Later files give both settings."""


def save_models(models: ModelSet, path: Path) -> None:
    """Write the set, whole or not at all."""
    with written_whole(path) as partial, partial.open("wb") as stream:
        np.savez(stream, allow_pickle=False, **_pack(models))


def _pack(models: ModelSet) -> dict[str, np.ndarray]:
    topologies = models.topologies.values()
    warp_reference, projection, target, first_pass = models.front_end
    description = {
        "format_version": FORMAT_VERSION,
        "models": {name: topology.states.tolist() for name, topology in models.topologies.items()},
        "features": models.features and models.features.model_dump(mode="json"),
        "bigram_phones": models.bigram and list(models.bigram.phones),
        "phone_counts": models.phone_counts,
        "lexicon": models.lexicon,
        "search": models.search and models.search._asdict(),
    }
    arrays = {
        "description": np.frombuffer(json.dumps(description).encode(), np.uint8),
        **models.mixtures._asdict(),
        "start": np.concatenate([topology.start for topology in topologies]),
        "transitions": np.concatenate([topology.transitions.ravel() for topology in topologies]),
        "variance_floor": models.variance_floor,
        "bigram": models.bigram and models.bigram.log_probabilities,
        "projection": projection,
    }
    parts = {
        "warp_reference": warp_reference and warp_reference._asdict(),
        "target": target and _pack(target),
        "first_pass": first_pass and first_pass._asdict(),
    }
    for part, inner in parts.items():
        if inner:
            arrays |= {f"{part}.{name}": array for name, array in inner.items()}
    return {name: array for name, array in arrays.items() if array is not None}


def read_models(path: Path) -> ModelSet:
    """Read a set that `save_models` wrote. The archive's checksums reveal damage."""
    try:
        with path.open("rb") as stream, np.load(stream) as archive:
            return _unpack(dict(archive), path)
    except InputError:
        raise
    except FileNotFoundError:
        raise InputError(f"{path} does not exist. Check the path.") from None
    except (
        *(zipfile.BadZipFile, zlib.error, NotImplementedError, RuntimeError, OSError, EOFError),
        *(KeyError, TypeError, ValueError),
    ) as error:
        raise InputError(
            f"{path} is damaged or is not an hmmdiv model file ({error}). "
            "If the workflow made it, delete it and run the workflow again."
        ) from None


def _unpack(arrays: dict[str, np.ndarray], path: Path) -> ModelSet:
    description = json.loads(arrays["description"].tobytes())
    if description["format_version"] > FORMAT_VERSION:
        raise InputError(f"{path} was written by a later hmmdiv. Upgrade hmmdiv to read it.")
    sizes = np.array([len(states) for states in description["models"].values()])
    starts = np.split(arrays["start"], np.cumsum(sizes)[:-1])
    matrices = np.split(arrays["transitions"], np.cumsum(sizes**2)[:-1])
    features, phones = description["features"], description["bigram_phones"]
    warp_reference, target, first_pass = (
        {name.removeprefix(part): a for name, a in arrays.items() if name.startswith(part)}
        for part in ("warp_reference.", "target.", "first_pass.")
    )
    return ModelSet(
        mixtures=Mixtures(arrays["weights"], arrays["means"], arrays["variances"]),
        topologies={
            name: Topology(np.array(states), start, matrix.reshape(len(states), -1))
            for (name, states), start, matrix in zip(
                description["models"].items(), starts, matrices, strict=True
            )
        },
        variance_floor=arrays.get("variance_floor"),
        features=None if features is None else FeatureSettings(**_FORMAT_1_FEATURES | features),
        bigram=None if phones is None else Bigram(phones, arrays["bigram"]),
        phone_counts=description["phone_counts"],
        lexicon=description["lexicon"],
        search=SearchWeights(**search) if (search := description.get("search")) else None,
        front_end=FrontEnd(
            Mixtures(**warp_reference) if warp_reference else None,
            arrays.get("projection"),
            _unpack(target, path) if target else None,
            Mixtures(**first_pass) if first_pass else None,
        ),
    )
