"""What is known of the features that a model set was trained on, in HTK's terms."""

from hmmdiv.errors import InputError
from hmmdiv.interchange.htk_models import HtkModelSet
from hmmdiv.model.model_set import ModelSet

UNKNOWN = "USER"


def parameter_kind(models: ModelSet) -> str:
    """HTK's name for the set's features."""
    if isinstance(models, HtkModelSet):
        return models.parameter_kind or UNKNOWN
    if models.features is None or models.features.convention != "htk" or models.needs_adapting:
        return UNKNOWN
    return f"MFCC_0{'_D_A'[: 2 * models.features.deltas]}_Z"


def is_trimmed(models: ModelSet) -> bool:
    """Whether the set's frames were trimmed of silence, which no parameter kind can say."""
    return models.features is not None and models.features.trim_silence


def require_same_kind(first: ModelSet, second: ModelSet) -> None:
    """Refuse sets from different front ends, such as Kaldi's and HTK's with 39 features each."""
    if first.features and second.features:
        return  # Both record their settings, which are compared wherever a distance is computed.
    kinds = [
        "librosa's MFCCs"
        if models.features and models.features.convention == "librosa"
        else parameter_kind(models)
        for models in (first, second)
    ]
    # The order of the qualifiers means nothing, and _C and _K only say how files were stored.
    one, other = (set(kind.split("_")) - {"C", "K"} for kind in kinds)
    if one != other:
        names = ["features that their file does not name" if k == UNKNOWN else k for k in kinds]
        raise InputError(
            f"The first models were trained on {names[0]}, and the second on {names[1]}. Train "
            "both on the same features, or give --same-features if they really were."
        )
